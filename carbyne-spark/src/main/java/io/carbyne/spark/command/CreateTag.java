package io.carbyne.spark.command;

import io.carbyne.core.connect.TableHandle;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.spark.catalog.TableName;
import java.util.List;
import java.util.function.Function;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** ALTER TABLE ... CREATE TAG. */
public record CreateTag(
    List<String> table, String name, boolean ifAbsent, Function<TableHandle, Snapshot> version)
    implements Statement {
  @Override
  public List<Row> run(SparkSession spark) {
    TableHandle target = TableName.require(spark, table).forChange();
    target.createTag(name, version.apply(target), ifAbsent);
    return List.of();
  }
}
