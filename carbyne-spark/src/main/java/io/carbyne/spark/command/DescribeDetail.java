package io.carbyne.spark.command;

import io.carbyne.core.connect.TableInspector;
import io.carbyne.core.meta.PartitionField;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.core.meta.TableDetail;
import io.carbyne.spark.catalog.TableName;
import io.carbyne.spark.read.ScanSource;
import io.carbyne.spark.table.SparkTable;
import java.util.List;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/** DESCRIBE DETAIL, which sums up a table's metadata tables in one row. */
public record DescribeDetail(List<String> table) implements Statement {
  @Override
  public StructType columns() {
    return new StructType()
        .add("name", DataTypes.StringType)
        .add("format", DataTypes.StringType)
        .add("location", DataTypes.StringType)
        .add("version", DataTypes.LongType)
        .add("oldest_version", DataTypes.LongType)
        .add("committed_at", DataTypes.TimestampType)
        .add("rows", DataTypes.LongType)
        .add("deleted_rows", DataTypes.LongType)
        .add("bytes", DataTypes.LongType)
        .add("files", DataTypes.LongType)
        .add("segments", DataTypes.LongType)
        .add("partitions", DataTypes.LongType)
        .add("index_bytes", DataTypes.LongType)
        .add("coverage", DataTypes.createMapType(DataTypes.StringType, DataTypes.DoubleType))
        .add("tags", DataTypes.createArrayType(DataTypes.StringType))
        .add("partitioned_by", DataTypes.createArrayType(DataTypes.StringType))
        .add("properties", DataTypes.createMapType(DataTypes.StringType, DataTypes.StringType));
  }

  @Override
  public List<Row> run(SparkSession spark) {
    ScanSource source = TableName.require(spark, table).source();
    Snapshot snapshot = source.snapshot();
    TableDetail detail = new TableInspector(source.table(), snapshot).detail();
    return List.of(
        RowFactory.create(
            source.name(),
            SparkTable.FORMAT,
            source.table().storage().location(),
            snapshot.version(),
            snapshot.horizon(),
            snapshot.time(),
            detail.rows(),
            detail.deletedRows(),
            detail.bytes(),
            detail.files(),
            detail.segments(),
            detail.partitions(),
            detail.derivedBytes(),
            detail.coverage(),
            snapshot.tags().keySet().stream().sorted().toList(),
            snapshot.definition().partitioning().stream().map(PartitionField::name).toList(),
            snapshot.definition().describeProperties()));
  }
}
