package io.carbyne.spark.command;

import io.carbyne.core.meta.Segment;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.spark.catalog.TableName;
import java.math.BigDecimal;
import java.util.List;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/** SHOW SEGMENTS, highest id first. With HISTORY, it lists cleaned ones too. */
public record ShowSegments(List<String> table, boolean history, long limit) implements Statement {

  @Override
  public StructType columns() {
    return new StructType()
        .add("ID", DataTypes.StringType)
        .add("Status", DataTypes.StringType)
        .add("Load Start Time", DataTypes.TimestampType)
        .add("Load Time Taken", DataTypes.StringType)
        .add("Merged To", DataTypes.StringType)
        .add("File Format", DataTypes.StringType)
        .add("Rows", DataTypes.LongType)
        .add("Data Size", DataTypes.LongType)
        .add("Index Size", DataTypes.LongType)
        .add("Files", DataTypes.IntegerType);
  }

  @Override
  public List<Row> run(SparkSession spark) {
    return segmentsOf(TableName.require(spark, table).source().snapshot()).stream()
        .map(ShowSegments::row)
        .toList();
  }

  /** The segments that the statement lists. */
  public List<Segment> segmentsOf(Snapshot snapshot) {
    return snapshot.segments().values().stream()
        .filter(segment -> history || !segment.isCleaned())
        .sorted(Segment.BY_ID.reversed())
        .limit(limit)
        .toList();
  }

  private static Row row(Segment segment) {
    return RowFactory.create(
        segment.id(),
        segment.status().label(),
        segment.start(),
        BigDecimal.valueOf(segment.duration().toMillis(), 3) + "s",
        segment.state().mergedTo().isEmpty() ? null : segment.state().mergedTo(),
        "columnar",
        segment.rowCount(),
        segment.live().bytes(),
        segment.manifest().length(),
        segment.live().files());
  }
}
