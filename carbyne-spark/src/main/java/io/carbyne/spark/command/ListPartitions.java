package io.carbyne.spark.command;

import io.carbyne.core.meta.TableDefinition;
import io.carbyne.format.CarbyneException;
import io.carbyne.spark.catalog.TableName;
import io.carbyne.spark.read.ScanSource;
import io.carbyne.spark.table.PartitionSpec;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** SHOW PARTITIONS. */
public record ListPartitions(List<String> table, Map<String, @Nullable String> pattern)
    implements Statement {

  @Override
  public StructType columns() {
    return new StructType().add("partition", DataTypes.StringType, false);
  }

  @Override
  public List<Row> run(SparkSession spark) {
    ScanSource source = TableName.require(spark, table).source();
    TableDefinition definition = source.snapshot().definition();
    if (definition.partitioning().isEmpty()) {
      throw CarbyneException.invalid("%s is not partitioned. Try SHOW SEGMENTS.", source.name());
    }
    return source.table().partitions(source.snapshot()).stream()
        .filter(PartitionSpec.parse(definition, pattern).partitions())
        .map(partition -> RowFactory.create(PartitionSpec.format(definition, partition)))
        .toList();
  }
}
