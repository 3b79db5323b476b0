package io.carbyne.bundle;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The bundle in one Spark with Iceberg and Delta, each of which has statements of its own. */
@NeedsStockSpark
class NeighboursIT {
  private static final Path BUNDLE = Path.of(System.getProperty("bundle"));

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void eachRunsItsOwnStatementsWhicheverComesFirst(boolean carbyneFirst) throws Exception {
    List<Path> jars = new ArrayList<>(List.of(BUNDLE));
    Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
        .map(Path::of)
        .filter(entry -> entry.getFileName().toString().matches("(iceberg|delta|unitycatalog)-.*"))
        .forEach(jars::add);
    List<String> extensions =
        new ArrayList<>(
            List.of(
                StockSpark.EXTENSIONS,
                "org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions",
                "io.delta.sql.DeltaSparkSessionExtension"));
    if (!carbyneFirst) {
      Collections.reverse(jars);
      Collections.reverse(extensions);
    }
    List<String> settings =
        List.of(
            "spark.sql.extensions=" + String.join(",", extensions),
            "spark.sql.catalog.spark_catalog=org.apache.spark.sql.delta.catalog.DeltaCatalog",
            "spark.databricks.delta.snapshotPartitions=1",
            "spark.sql.catalog.ice=org.apache.iceberg.spark.SparkCatalog",
            "spark.sql.catalog.ice.type=hadoop",
            "spark.sql.catalog.ice.warehouse=" + folder.resolve("ice"),
            "spark.sql.catalog.lake=io.carbyne.spark.CarbyneCatalog",
            "spark.sql.catalog.lake.warehouse=" + folder.resolve("lake"));

    try (StockSpark spark =
        new StockSpark(Path.of(System.getProperty("stock.spark")), BUNDLE, folder)) {
      assertThat(
              spark.run(
                  jars,
                  settings,
                  "CREATE TABLE d USING delta TBLPROPERTIES ('delta.enableChangeDataFeed'='true') AS SELECT id FROM range(0, 3, 1, 1)",
                  "DELETE FROM d WHERE id = 0",
                  "DESCRIBE HISTORY d",
                  "SELECT id, _change_type FROM table_changes('d', 1)",
                  "CREATE TABLE ice.db.i USING iceberg AS SELECT id FROM range(3)",
                  "ALTER TABLE ice.db.i WRITE ORDERED BY id",
                  "UPDATE ice.db.i SET id = 7 WHERE id = 0",
                  "CREATE TABLE lake.default.c (id bigint, n int) STORED AS carbondata",
                  "INSERT INTO lake.default.c SELECT id, 0 FROM range(4)",
                  "UPDATE lake.default.c SET (n) = (id + 1) WHERE id IN (SELECT id FROM d)",
                  "DELETE FROM lake.default.c WHERE id = 3",
                  "MERGE INTO lake.default.c c USING ice.db.i i ON c.id = i.id WHEN MATCHED THEN UPDATE SET n = n * 10 WHEN NOT MATCHED THEN INSERT (id, n) VALUES (i.id, -1)",
                  "ALTER TABLE lake.default.c COMPACT 'MAJOR'",
                  "OPTIMIZE lake.default.c WHERE true",
                  "VACUUM lake.default.c RETAIN 200 HOURS DRY RUN",
                  "SELECT * FROM lake.default.c ORDER BY id",
                  "SELECT id, _change_type FROM table_changes('lake.default.c', 3, 3)",
                  "DESCRIBE HISTORY lake.default.c",
                  "RESTORE TABLE lake.default.c TO VERSION AS OF 1",
                  "SELECT count(*), sum(n) FROM lake.default.c",
                  "RESTORE TABLE lake.default.c TO TIMESTAMP AS OF '2999-01-01 00:00:00'"))
          .containsExactly("0|delete", "0|0", "1|20", "2|30", "7|-1", "3|delete", "4|0");
    }
  }
}
