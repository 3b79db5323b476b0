package io.carbyne.spark.command;

import io.carbyne.spark.catalog.TableName;
import java.util.List;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/** DESCRIBE HISTORY, newest first. */
public record DescribeHistory(List<String> table, long limit) implements Statement {

  @Override
  public StructType columns() {
    return new StructType()
        .add("version", DataTypes.LongType)
        .add("timestamp", DataTypes.TimestampType)
        .add("operation", DataTypes.StringType)
        .add("details", DataTypes.createMapType(DataTypes.StringType, DataTypes.StringType));
  }

  @Override
  public List<Row> run(SparkSession spark) {
    return TableName.require(spark, table).source().table().history(limit).stream()
        .map(
            commit ->
                RowFactory.create(
                    commit.version(), commit.time(), commit.statement(), commit.figures()))
        .toList();
  }
}
