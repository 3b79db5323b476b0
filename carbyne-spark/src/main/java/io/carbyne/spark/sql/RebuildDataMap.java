package io.carbyne.spark.sql;

import io.carbyne.core.txn.DataMaps;
import java.util.List;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** REBUILD DATAMAP, REFRESH INDEX or REFRESH MATERIALIZED VIEW. */
record RebuildDataMap(DataMapName name) implements Statement {

  @Override
  public List<Row> run(SparkSession spark) {
    new DataMaps(name.requireTable(spark).forChange()).rebuild(name.name());
    return List.of();
  }
}
