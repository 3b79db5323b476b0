package io.carbyne.bench;

import io.carbyne.cli.console.ByteSize;
import io.carbyne.cli.console.Console;
import io.carbyne.cli.race.Folder;
import io.carbyne.cli.race.RaceSpark;
import io.carbyne.hadoop.testing.Minio;
import io.carbyne.hadoop.testing.Traffic;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.SparkSession;

/** Runs statements on a warehouse in MinIO, and prints the requests and bytes that each takes. */
final class S3RequestCounter implements AutoCloseable {
  private final Console console;
  private final Path folder;
  private final Minio server;
  private final Map<String, String> settings;
  private RaceSpark spark;
  private boolean headerPrinted;

  S3RequestCounter(Console console, RaceOptions options, String minioProgram)
      throws IOException, InterruptedException {
    this.console = console;
    folder = Files.createDirectories(options.folderOfScale().resolve("s3"));
    new Folder(folder.resolve("data/lake/warehouse")).delete();
    server = new Minio(minioProgram, folder);
    settings = new HashMap<>(server.settings());
    settings.put("spark.sql.warehouse.dir", Minio.BUCKET + "/warehouse");
    settings.putAll(IcebergContender.catalog(Minio.BUCKET + "/iceberg"));
    settings.putAll(options.settings);
    RaceSpark.configure(folder.resolve("local"), options.settings).start(console);
    spark = newSession(Map.of());
  }

  /** The folder of the server's files, which stay between runs, apart from the warehouse's. */
  Path folder() {
    return folder;
  }

  Traffic count(Runnable work) {
    return server.proxy().count(work);
  }

  /** Starts a session that has cached nothing of any table. */
  RaceSpark newSession(Map<String, String> more) {
    SparkSession.Builder builder = SparkSession.builder();
    settings.forEach(builder::config);
    more.forEach(builder::config);
    SparkSession session = builder.create();
    SparkSession.setActiveSession(session);
    session.sql("SHOW TABLES").collect();
    return new RaceSpark(session);
  }

  /** For statements that are not counted. */
  RaceSpark spark() {
    return spark;
  }

  void delayRequests(Duration delay) {
    server.proxy().delayRequests(delay);
  }

  /** Counts a statement in a new session, which has cached nothing of any table. */
  Traffic measureCold(String label, String sql) {
    spark = newSession(Map.of());
    return measure(label, sql);
  }

  Traffic measure(String label, String sql) {
    SparkSession.setActiveSession(spark.session());
    long start = System.nanoTime();
    Traffic traffic = count(() -> spark.query(sql));
    long millis = (System.nanoTime() - start) / 1_000_000;

    List<Traffic.Kind> kinds = List.of(Traffic.Kind.values());
    if (!headerPrinted) {
      headerPrinted = true;
      print("", kinds, "All", "Received", "Sent", "ms");
    }
    print(
        label,
        kinds.stream().map(traffic::count).toList(),
        traffic.requests().size(),
        new ByteSize(traffic.bytesReceived()),
        new ByteSize(traffic.bytesSent()),
        millis);
    if (Boolean.getBoolean("carbyne.trace")) {
      traffic.requests().forEach(console::tell);
    }
    return traffic;
  }

  private void print(String label, List<?> counts, Object... totals) {
    StringBuilder line = new StringBuilder("%-32s".formatted(label));
    counts.forEach(count -> line.append("%7s".formatted(count)));
    Arrays.stream(totals).forEach(total -> line.append("%10s".formatted(total)));
    console.print(line.toString());
  }

  @Override
  public void close() throws IOException {
    console.clearStatus();
    SparkSession.clearActiveSession();
    server.close();
  }
}
