package io.carbyne.spark.command;

import io.carbyne.spark.catalog.TableName;
import io.carbyne.spark.catalyst.shim.Catalogs;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** PURGE DROPPED TABLE, which deletes the dropped tables of a name, and never a live one. */
public record PurgeDropped(List<String> table, Optional<String> id) implements Statement {
  /** The meaning of DROP TABLE ... PURGE, if only dropped tables have the name. */
  public static Optional<Statement> ifOnlyDropped(SparkSession spark, List<String> table) {
    if (Catalogs.isTemporaryView(spark, table)) {
      return Optional.empty();
    }
    TableName name = TableName.resolve(spark, table);
    return name.hasDatabase() && !name.isTaken() && !name.drops().named(name.identifier()).isEmpty()
        ? Optional.of(new PurgeDropped(table, Optional.empty()))
        : Optional.empty();
  }

  @Override
  public List<Row> run(SparkSession spark) {
    TableName name = TableName.resolve(spark, table);
    name.drops().purgeDropped(name.identifier(), id);
    return List.of();
  }
}
