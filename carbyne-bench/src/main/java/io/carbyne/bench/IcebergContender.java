package io.carbyne.bench;

import io.carbyne.cli.race.Contender;
import io.carbyne.cli.race.Dataset;
import io.carbyne.cli.race.RaceSpark;
import io.carbyne.cli.race.Tuning;
import io.carbyne.tpch.CsvTable;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.CreateTableWriter;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.analysis.TableAlreadyExistsException;

/** Iceberg tables of Parquet files with zstd, in a Hadoop catalog. */
record IcebergContender(RaceSpark spark, Dataset dataset, Path folder) implements Contender {
  /** The Spark settings for a catalog whose namespaces are the folders in the warehouse. */
  static Map<String, String> catalog(Path warehouse) {
    return catalog(warehouse.toString());
  }

  static Map<String, String> catalog(String warehouse) {
    return Map.of(
        "spark.sql.catalog.iceberg", "org.apache.iceberg.spark.SparkCatalog",
        "spark.sql.catalog.iceberg.type", "hadoop",
        "spark.sql.catalog.iceberg.warehouse", warehouse,
        // By default, table metadata is read anew after 30 idle seconds.
        "spark.sql.catalog.iceberg.cache.expiration-interval-ms", "-1",
        "spark.sql.catalog.iceberg.io.manifest.cache-enabled", "true");
  }

  /** The Spark settings that make new tables change rows through deletion vectors. */
  static Map<String, String> deletionVectors() {
    String prefix = "spark.sql.catalog.iceberg.table-default.";
    return Map.of(
        prefix + "format-version",
        "3",
        prefix + "write.delete.mode",
        "merge-on-read",
        prefix + "write.merge.mode",
        "merge-on-read",
        prefix + "write.update.mode",
        "merge-on-read");
  }

  @Override
  public String name() {
    return "Iceberg";
  }

  @Override
  public Role role() {
    return Role.PEER;
  }

  @Override
  public void drop() {
    // A Hadoop catalog deletes the table's folder.
    dataset.tables().forEach(table -> spark.execute("DROP TABLE IF EXISTS " + nameOf(table)));
  }

  @Override
  public void load() {
    for (CsvTable table : dataset.tables()) {
      CreateTableWriter<Row> writer =
          spark.readCsv(dataset, table).writeTo(nameOf(table)).using("iceberg");
      for (Map.Entry<String, String> property :
          properties(dataset.tuning(), dataset.lookupColumns(table)).entrySet()) {
        writer = writer.tableProperty(property.getKey(), property.getValue());
      }
      try {
        writer.create();
      } catch (TableAlreadyExistsException e) {
        throw new IllegalStateException(
            "Another race is using %s. Wait for it, or give another --dir.".formatted(folder));
      }
    }
  }

  @Override
  public void use() {
    spark.execute("USE iceberg." + dataset.name());
  }

  @Override
  public List<List<Object>> query(String sql) {
    return spark.query(sql);
  }

  @Override
  public void undoChanges() {
    for (CsvTable table : dataset.tables()) {
      String first =
          "SELECT snapshot_id FROM %s.snapshots WHERE parent_id IS NULL".formatted(nameOf(table));
      spark.execute(
          "CALL iceberg.system.set_current_snapshot('%s', %s)"
              .formatted(nameOf(table), spark.query(first).get(0).get(0)));
    }
  }

  private String nameOf(CsvTable table) {
    return "iceberg.%s.%s".formatted(dataset.name(), table.name());
  }

  static Map<String, String> properties(Tuning tuning, List<String> lookupColumns) {
    Map<String, String> properties = new HashMap<>();

    properties.put("write.distribution-mode", "none");
    properties.put("write.parquet.compression-codec", "zstd");
    properties.put("write.parquet.row-group-size-bytes", Integer.toString(tuning.rowGroupBytes()));
    properties.put("write.parquet.page-row-limit", Integer.toString(tuning.pageRows()));
    properties.put(
        "write.parquet.bloom-filter-max-bytes", Integer.toString(tuning.bloomFilterBytes()));
    for (String column : lookupColumns) {
      properties.put("write.parquet.bloom-filter-enabled.column." + column, "true");
    }
    return properties;
  }
}
