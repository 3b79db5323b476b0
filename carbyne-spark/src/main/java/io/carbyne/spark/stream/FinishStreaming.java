package io.carbyne.spark.stream;

import io.carbyne.spark.catalog.TableName;
import io.carbyne.spark.command.Statement;
import io.carbyne.spark.table.Compactors;
import java.util.List;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** ALTER TABLE ... FINISH STREAMING, which makes the open streaming segment ready for handoff. */
public record FinishStreaming(List<String> table) implements Statement {

  @Override
  public List<Row> run(SparkSession spark) {
    Compactors.of(spark, TableName.require(spark, table).forChange()).finishStreaming();
    return List.of();
  }
}
