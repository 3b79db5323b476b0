package io.carbyne.spark.command;

import io.carbyne.spark.catalog.TableName;
import java.util.List;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** ALTER TABLE ... DROP TAG. */
public record DropTag(List<String> table, String name, boolean ifPresent) implements Statement {
  @Override
  public List<Row> run(SparkSession spark) {
    TableName.require(spark, table).forChange().dropTag(name, ifPresent);
    return List.of();
  }
}
