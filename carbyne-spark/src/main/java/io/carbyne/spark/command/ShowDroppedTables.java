package io.carbyne.spark.command;

import io.carbyne.spark.catalog.TableName;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/**
 * SHOW DROPPED TABLES.
 *
 * @param database empty for the current one
 */
public record ShowDroppedTables(List<String> database) implements Statement {
  @Override
  public StructType columns() {
    return new StructType()
        .add("name", DataTypes.StringType)
        .add("id", DataTypes.StringType)
        .add("dropped_at", DataTypes.TimestampType)
        .add("kept_until", DataTypes.TimestampType)
        .add("external", DataTypes.BooleanType)
        .add("location", DataTypes.StringType);
  }

  @Override
  public List<Row> run(SparkSession spark) {
    // Spark resolves the names of tables, so this asks for any table of the database.
    TableName any =
        TableName.resolve(spark, Stream.concat(database.stream(), Stream.of("any")).toList());
    return any.drops().list(any.database()).stream()
        .map(
            table ->
                RowFactory.create(
                    table.name(),
                    table.id(),
                    table.droppedAt(),
                    table.keptUntil().orElse(null),
                    table.entry().external(),
                    table.entry().storage().location()))
        .toList();
  }
}
