package io.carbyne.bench;

import io.carbyne.cli.race.Contender;
import io.carbyne.cli.race.Dataset;
import io.carbyne.cli.race.Folder;
import io.carbyne.cli.race.RaceSpark;
import io.carbyne.tpch.CsvTable;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.sql.SparkSession;

/** Delta tables of Parquet files with zstd, with deletion vectors. */
record DeltaContender(RaceSpark spark, Dataset dataset, Path folder) implements Contender {
  static DeltaContender inOwnSession(Dataset dataset, Path folder) {
    return new DeltaContender(new RaceSpark(newSession()), dataset, folder);
  }

  /** Delta replaces the session catalog, so it needs a session of its own. */
  static SparkSession newSession() {
    return SparkSession.builder()
        .withExtensions(new io.delta.sql.DeltaSparkSessionExtension())
        .config(
            "spark.sql.catalog.spark_catalog", "org.apache.spark.sql.delta.catalog.DeltaCatalog")
        .config("spark.sql.parquet.compression.codec", "zstd")
        // The default of 50 suits a cluster.
        .config("spark.databricks.delta.snapshotPartitions", 1)
        .create();
  }

  @Override
  public String name() {
    return "Delta";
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
          .format("delta")
          .option("delta.enableDeletionVectors", true)
          .save(location(table));
    }
  }

  @Override
  public void use() {
    SparkSession.setActiveSession(spark.session());
    spark.execute("CREATE DATABASE IF NOT EXISTS " + database());
    spark.execute("USE " + database());
    for (CsvTable table : dataset.tables()) {
      if (!spark.session().catalog().tableExists(table.name())) {
        spark.session().catalog().createTable(table.name(), location(table), "delta");
      }
    }
  }

  @Override
  public void undoChanges() {
    dataset
        .tables()
        .forEach(
            table -> spark.execute("RESTORE TABLE %s TO VERSION AS OF 0".formatted(table.name())));
  }

  @Override
  public List<List<Object>> query(String sql) {
    return spark.query(sql);
  }

  private String database() {
    return "delta_" + dataset.name();
  }

  private String location(CsvTable table) {
    return folder.resolve(table.name()).toString();
  }
}
