package io.carbyne.spark.testing;

import io.carbyne.core.catalog.Tables;
import io.carbyne.core.txn.Table;
import io.carbyne.format.storage.LocalStorage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.awaitility.Awaitility;

/** The one Spark of the test JVM. */
public final class TestSpark {
  private static final Path FOLDER = newFolder();
  private static final SparkSession ROOT =
      SparkSession.builder()
          .master(System.getProperty("spark.master", "local[2]"))
          .config("spark.driver.bindAddress", "127.0.0.1")
          .config("spark.driver.host", "127.0.0.1")
          .config("spark.ui.enabled", false)
          .config("spark.sql.shuffle.partitions", 3)
          .config("spark.sql.session.timeZone", "UTC")
          .config("spark.sql.datetime.java8API.enabled", true)
          .config("spark.sql.warehouse.dir", warehouse().toString())
          .config("spark.sql.extensions", "io.carbyne.spark.CarbyneExtensions")
          .getOrCreate();

  private TestSpark() {}

  /** It has a space and a percent sign, which paths and URIs spell differently. */
  public static Path warehouse() {
    return FOLDER.resolve("ware house%3A");
  }

  /** A session with settings of its own, on an empty warehouse. */
  public static SparkSession fresh() {
    SparkSession spark = ROOT.newSession();
    SparkSession.setActiveSession(spark);
    spark.catalog().clearCache();
    for (Row stream : spark.sql("SHOW STREAMS").collectAsList()) {
      spark.sql("DROP STREAM `" + stream.getString(0) + "`");
    }
    for (String database : rows(spark, "SHOW DATABASES")) {
      if (!database.equals("default")) {
        spark.sql("DROP DATABASE " + database + " CASCADE");
      }
    }
    for (String view : rows(spark.sql("SHOW VIEWS").select("viewName"))) {
      spark.sql("DROP VIEW " + view);
    }
    for (String table : rows(spark.sql("SHOW TABLES").select("tableName"))) {
      spark.sql("DROP TABLE " + table + " PURGE");
    }
    for (String table :
        rows(spark.sql("SHOW DROPPED TABLES").select("name")).stream().distinct().toList()) {
      spark.sql("PURGE DROPPED TABLE `" + table + "`");
    }
    return spark;
  }

  /** A session that shares nothing with the others but executors, as after a restart. */
  public static SparkSession restarted(UnaryOperator<SparkSession.Builder> settings) {
    // Spark would default to the warehouse of whichever session was made last.
    SparkSession.Builder builder =
        SparkSession.builder().config("spark.sql.warehouse.dir", warehouse().toString());
    SparkSession spark = settings.apply(builder).create();
    SparkSession.setActiveSession(spark);
    return spark;
  }

  public static void run(SparkSession spark, String... statements) {
    Arrays.stream(statements).forEach(spark::sql);
  }

  public static Table table(String name) {
    return new Tables().at(LocalStorage.at(warehouse().resolve(name)));
  }

  /** Every file under a folder, at any depth. */
  public static List<Path> files(Path folder) {
    try (Stream<Path> paths = Files.walk(folder)) {
      return paths.filter(Files::isRegularFile).sorted().toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static List<String> rows(SparkSession spark, String sql) {
    return rows(spark.sql(sql));
  }

  /** Each row's cells cast to text and joined by bars, in the query's order. */
  public static List<String> rows(Dataset<Row> result) {
    String[] names =
        IntStream.range(0, result.columns().length).mapToObj(i -> "c" + i).toArray(String[]::new);
    String[] casts =
        Arrays.stream(names).map(name -> "CAST(" + name + " AS STRING)").toArray(String[]::new);
    return result.toDF(names).selectExpr(casts).collectAsList().stream()
        .map(
            row ->
                IntStream.range(0, row.size())
                    .mapToObj(row::getString)
                    .map(cell -> cell == null ? "NULL" : cell.isEmpty() ? "(empty)" : cell)
                    .collect(Collectors.joining("|")))
        .toList();
  }

  public static Path resource(String name) {
    return Path.of(URI.create(TestSpark.class.getResource("/" + name).toString()));
  }

  private static Path newFolder() {
    try {
      return Files.createTempDirectory(Path.of("target").toAbsolutePath(), "spark");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Waits until a stream no longer runs, and returns its row of SHOW STREAMS. */
  public static String awaitEnd(SparkSession spark, String stream) {
    return Awaitility.await()
        .atMost(Duration.ofMinutes(2))
        .pollInSameThread()
        .until(
            () ->
                rows(spark, "SHOW STREAMS").stream()
                    .filter(row -> row.startsWith(stream + "|"))
                    .findFirst()
                    .orElseThrow(),
            row -> !row.startsWith(stream + "|RUNNING"));
  }
}
