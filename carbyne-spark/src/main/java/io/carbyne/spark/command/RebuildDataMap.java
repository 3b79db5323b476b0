package io.carbyne.spark.command;

import java.util.List;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** REBUILD DATAMAP, REFRESH INDEX or REFRESH MATERIALIZED VIEW. */
public record RebuildDataMap(DataMapName name) implements Statement {

  @Override
  public List<Row> run(SparkSession spark) {
    name.changeIn(name.requireTable(spark)).rebuild(name.name());
    return List.of();
  }
}
