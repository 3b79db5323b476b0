package io.carbyne.bench;

import io.carbyne.cli.console.Console;
import io.carbyne.cli.race.Contender;
import io.carbyne.cli.race.Folder;
import io.carbyne.cli.race.ParquetContender;
import io.carbyne.cli.race.RaceSpark;
import io.carbyne.cli.race.Tuning;
import io.carbyne.hadoop.testing.Minio;
import io.carbyne.hadoop.testing.Traffic;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.spark.sql.SparkSession;

/**
 * One store's copy of one table, in MinIO unless it is the local copy, with a session of its own.
 */
final class S3Contender implements Contender {
  /**
   * A table to race on.
   *
   * @param id differs whenever the rows or their layout do
   * @param fill inserts the rows into the table
   */
  record Table(String name, String id, String columns, Tuning tuning, Consumer<RaceSpark> fill) {}

  /** Where a contender reads its files. */
  enum Source {
    S3,
    CACHE,
    LOCAL
  }

  private final S3RequestCounter server;
  private final Store store;
  private final Source source;
  private final Table table;
  private RaceSpark spark;
  private Traffic lastTraffic = new Traffic(List.of(), 0, 0);

  S3Contender(S3RequestCounter server, Store store, Source source, Table table) {
    this.server = server;
    this.store = store;
    this.source = source;
    this.table = table;
    this.spark = newSession();
  }

  private RaceSpark newSession() {
    Map<String, String> settings = new HashMap<>();
    // A table of the session's catalog is found by its name in this folder.
    settings.put("spark.sql.warehouse.dir", location());
    if (source == Source.CACHE) {
      settings.put("fs.carbyne.cache.dir", server.folder().resolve("cache").toString());
    }
    return server.newSession(settings);
  }

  private String location() {
    return source == Source.LOCAL
        ? folder().toString()
        : Minio.BUCKET + "/" + store + "/" + table.id;
  }

  @Override
  public String name() {
    return switch (source) {
      case CACHE -> "Cached";
      case LOCAL -> "Local";
      case S3 ->
          store == Store.CARBYNE ? "Carbyne" : store == Store.PARQUET ? "Parquet" : "Iceberg";
    };
  }

  @Override
  public Role role() {
    return store == Store.CARBYNE && source != Source.LOCAL ? Role.CARBYNE : Role.PEER;
  }

  @Override
  public Path folder() {
    return server
        .folder()
        .resolve(source == Source.LOCAL ? "files" : "data/lake/" + store)
        .resolve(table.id);
  }

  /** Loads the table, unless an earlier run did. A marker file shows that a load completed. */
  S3Contender loaded(boolean again, Console console) throws IOException {
    Path receipt =
        server
            .folder()
            .resolve("%s-%s.loaded".formatted(table.id, source == Source.LOCAL ? "local" : store));
    if (again || !Files.exists(receipt)) {
      console.tell("Loading %s for %s...".formatted(table.name, name()));
      Files.deleteIfExists(receipt);
      drop();
      load();
      Files.writeString(receipt, "");
    }
    return this;
  }

  @Override
  public void drop() {
    new Folder(folder()).delete();
  }

  @Override
  public void load() {
    use();
    if (store == Store.ICEBERG) {
      create(
          "iceberg TBLPROPERTIES",
          IcebergContender.properties(table.tuning, table.tuning.lookupColumns()),
          "");
    } else if (store == Store.CARBYNE) {
      spark.execute("CREATE TABLE %s (%s) USING carbyne".formatted(table.name, table.columns));
      for (String column : table.tuning.lookupColumns()) {
        spark.execute("CREATE INDEX by_%s ON %s (%1$s) AS 'lookup'".formatted(column, table.name));
      }
    }
    table.fill.accept(spark);
  }

  private void create(String how, Map<String, String> options, String more) {
    spark.execute(
        "CREATE TABLE IF NOT EXISTS %s (%s) USING %s (%s) %s"
            .formatted(table.name, table.columns, how, GeneratedContender.pairs(options), more));
  }

  /** Goes on in a new session, which knows nothing of the table's files. */
  void forget() {
    spark = newSession();
  }

  @Override
  public void use() {
    SparkSession.setActiveSession(spark.session());
    if (store == Store.ICEBERG && !spark.session().catalog().currentCatalog().equals("iceberg")) {
      spark.execute("CREATE DATABASE IF NOT EXISTS iceberg." + table.id);
      spark.execute("USE iceberg." + table.id);
    } else if (store == Store.PARQUET) {
      // A metastore would know the columns and the folder, so they are given before the clock
      // starts.
      create(
          "parquet OPTIONS",
          ParquetContender.options(table.tuning, table.tuning.lookupColumns()),
          "LOCATION '%s/files'".formatted(location()));
    }
  }

  @Override
  public List<List<Object>> query(String sql) {
    List<List<Object>> rows = new ArrayList<>();
    lastTraffic = server.count(() -> rows.addAll(spark.query(sql)));
    return rows;
  }

  Traffic lastTraffic() {
    return lastTraffic;
  }
}
