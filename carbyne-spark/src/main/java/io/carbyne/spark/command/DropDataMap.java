package io.carbyne.spark.command;

import io.carbyne.spark.table.SparkTable;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** DROP DATAMAP, INDEX or MATERIALIZED VIEW. */
public record DropDataMap(DataMapName name, boolean ifExists) implements Statement {

  @Override
  public List<Row> run(SparkSession spark) {
    Optional<SparkTable> table =
        ifExists ? name.findTable(spark) : Optional.of(name.requireTable(spark));
    table.ifPresent(owner -> name.changeIn(owner).drop(name.name(), ifExists));
    return List.of();
  }
}
