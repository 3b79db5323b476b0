package io.carbyne.bench;

import io.carbyne.cli.console.Console;
import io.carbyne.cli.race.Contender;
import io.carbyne.cli.race.Folder;
import io.carbyne.cli.race.ParquetContender;
import io.carbyne.cli.race.RaceSpark;
import io.carbyne.cli.race.Tuning;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** One store's copy of some tables that Spark generates, in a database of their own. */
interface GeneratedContender extends Contender {
  Store store();

  RaceSpark spark();

  Tuning tuning();

  /** The folder of all the stores. */
  Path root();

  /** A name that differs whenever the rows or their layout do. */
  String database();

  @Override
  default String name() {
    return switch (store()) {
      case CARBYNE -> "Carbyne";
      case PARQUET -> "Parquet";
      default -> "Iceberg";
    };
  }

  @Override
  default Role role() {
    return store() == Store.CARBYNE ? Role.CARBYNE : Role.PEER;
  }

  @Override
  default Path folder() {
    return store() == Store.CARBYNE
        ? spark().warehouse().resolve(database() + ".db")
        : root().resolve(store().toString()).resolve(database());
  }

  @Override
  default void drop() {
    new Folder(folder()).delete();
  }

  @Override
  default List<List<Object>> query(String sql) {
    return spark().query(sql);
  }

  /**
   * Loads the tables, unless an earlier run did. A marker file, written last, shows that a load
   * completed.
   */
  default void loadUnlessKept(boolean again, Console console) throws IOException {
    Path receipt = root().resolve(database() + ".loaded");
    if (again || !Files.exists(receipt) || !Files.isDirectory(folder())) {
      console.tell("Loading %s...".formatted(database()));
      Files.deleteIfExists(receipt);
      drop();
      load();
      Files.writeString(receipt, "");
    }
  }

  default void useDatabase() {
    String database = (store() == Store.ICEBERG ? "iceberg." : "spark_catalog.") + database();
    spark().execute("CREATE DATABASE IF NOT EXISTS " + database);
    spark().execute("USE " + database);
  }

  /**
   * Creates a table.
   *
   * @param own the properties that it has in Carbyne
   * @param bloomColumns those that have bloom filters in the peers
   */
  default void create(
      String table, String columns, Map<String, String> own, List<String> bloomColumns) {
    String how =
        switch (store()) {
          case CARBYNE ->
              "carbyne" + (own.isEmpty() ? "" : " TBLPROPERTIES (%s)".formatted(pairs(own)));
          case PARQUET ->
              "parquet OPTIONS (%s) LOCATION '%s'"
                  .formatted(
                      pairs(ParquetContender.options(tuning(), bloomColumns)),
                      folder().resolve(table).toString().replace("'", "\\'"));
          default ->
              "iceberg TBLPROPERTIES (%s)"
                  .formatted(pairs(IcebergContender.properties(tuning(), bloomColumns)));
        };
    spark().execute("CREATE TABLE %s (%s) USING %s".formatted(table, columns, how));
  }

  static String pairs(Map<String, String> values) {
    return values.entrySet().stream()
        .map(pair -> "'%s'='%s'".formatted(pair.getKey(), pair.getValue()))
        .collect(Collectors.joining(", "));
  }
}
