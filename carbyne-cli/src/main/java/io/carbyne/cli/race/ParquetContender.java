package io.carbyne.cli.race;

import io.carbyne.tpch.CsvTable;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalog.Catalog;

/** Spark's own Parquet tables, with zstd. */
public record ParquetContender(RaceSpark spark, Dataset dataset, Path folder) implements Contender {
  @Override
  public String name() {
    return "Parquet";
  }

  @Override
  public Role role() {
    return Role.PEER;
  }

  @Override
  public void drop() {
    spark.execute("DROP DATABASE IF EXISTS %s CASCADE".formatted(database()));
    new Folder(folder).delete();
  }

  @Override
  public void load() {
    for (CsvTable table : dataset.tables()) {
      spark
          .readCsv(dataset, table)
          .write()
          .options(options(dataset.tuning(), dataset.lookupColumns(table)))
          .parquet(location(table));
    }
  }

  @Override
  public void use() {
    spark.execute("CREATE DATABASE IF NOT EXISTS " + database());
    spark.execute("USE " + database());
    Catalog catalog = spark.session().catalog();
    for (CsvTable table : dataset.tables()) {
      if (!catalog.tableExists(table.name())) {
        catalog.createTable(table.name(), location(table), "parquet");
      }
    }
  }

  @Override
  public List<List<Object>> query(String sql) {
    return spark.query(sql);
  }

  private String database() {
    return "spark_catalog.parquet_" + dataset.name();
  }

  private String location(CsvTable table) {
    return folder.resolve(table.name()).toAbsolutePath().toString();
  }

  /** The writer's options for a layout, with a bloom filter on each of some columns. */
  public static Map<String, String> options(Tuning tuning, List<String> lookupColumns) {
    Map<String, String> options = new HashMap<>();
    options.put("compression", "zstd");
    options.put("parquet.block.size", Integer.toString(tuning.rowGroupBytes()));
    options.put("parquet.page.row.count.limit", Integer.toString(tuning.pageRows()));
    options.put("parquet.bloom.filter.max.bytes", Integer.toString(tuning.bloomFilterBytes()));
    for (String column : lookupColumns) {
      options.put("parquet.bloom.filter.enabled#" + column, "true");
    }
    return options;
  }
}
