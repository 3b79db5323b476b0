package io.carbyne.spark.sql;

import io.carbyne.core.maintain.Compactor;
import io.carbyne.core.meta.Names;
import io.carbyne.format.CarbyneException;
import io.carbyne.spark.data.SparkTasks;
import io.carbyne.spark.table.Compactors;
import java.util.List;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/** ALTER TABLE ... COMPACT, which returns the segments that it made. */
record Compact(List<String> table, String kind, List<String> segments) implements Statement {
  private enum Kind {
    MINOR,
    MAJOR,
    PURGE,
    CUSTOM,
    STREAMING,
    CLOSE_STREAMING
  }

  @Override
  public StructType columns() {
    return new StructType()
        .add("segment_id", DataTypes.StringType)
        .add("merged", DataTypes.StringType)
        .add("rows", DataTypes.LongType)
        .add("bytes", DataTypes.LongType);
  }

  @Override
  public List<Row> run(SparkSession spark) {
    Kind chosen = Names.parse("kind of compaction", kind, Kind.class);
    if ((chosen == Kind.CUSTOM) == segments.isEmpty()) {
      throw CarbyneException.invalid(
          "Only a custom compaction names its segments, and it must. Write: COMPACT 'CUSTOM' WHERE SEGMENT.ID IN (2, 3)");
    }
    Compactor compactor = Compactors.of(spark, TableName.require(spark, table).forChange());
    List<Compactor.Merged> made =
        SparkTasks.unwrapping(
            () ->
                switch (chosen) {
                  case MINOR -> compactor.minor();
                  case MAJOR -> compactor.major();
                  case PURGE -> compactor.purge();
                  case CUSTOM -> compactor.custom(segments);
                  case STREAMING -> compactor.handoff();
                  case CLOSE_STREAMING -> {
                    compactor.finishStreaming(segment -> true);
                    yield compactor.handoff();
                  }
                });
    TableName.refresh(spark, table);
    return made.stream()
        .map(
            merged ->
                RowFactory.create(
                    merged.segment().id(),
                    String.join(", ", merged.sources()),
                    merged.segment().rowCount(),
                    merged.segment().live().bytes()))
        .toList();
  }
}
