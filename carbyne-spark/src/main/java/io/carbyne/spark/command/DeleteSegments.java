package io.carbyne.spark.command;

import io.carbyne.core.connect.TableHandle;
import io.carbyne.core.meta.Segment;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.spark.catalog.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** DELETE FROM TABLE ... WHERE SEGMENT, which returns the segments that it deleted. */
public record DeleteSegments(List<String> table, Function<TableHandle, List<Segment>> delete)
    implements Statement {

  @Override
  public StructType columns() {
    return new StructType()
        .add("segment_id", DataTypes.StringType)
        .add("rows_deleted", DataTypes.LongType)
        .add("note", DataTypes.StringType);
  }

  @Override
  public List<Row> run(SparkSession spark) {
    TableHandle target = TableName.require(spark, table).forChange();
    List<Segment> deleted = delete.apply(target);
    Snapshot after = target.snapshot();
    boolean rowsRemain = !after.liveSegments().isEmpty();
    TableName.refresh(spark, table);
    return deleted.stream()
        .map(
            segment ->
                RowFactory.create(
                    segment.id(), segment.rowCount(), rowsRemain ? note(segment, after) : null))
        .toList();
  }

  private static @Nullable String note(Segment deleted, Snapshot after) {
    List<String> notes = new ArrayList<>();
    long moved = deleted.updates().movedRows();
    if (moved > 0) {
      notes.add(
          "Updates had moved %s of its rows to newer segments, which this leaves alone."
              .formatted(moved));
    }
    Set<String> holders = deleted.holdersOfMovedFiles(after.segments());
    if (!holders.isEmpty()) {
      notes.add(
          "Some of its rows had been compacted with newer ones into segment %s, which this leaves alone."
              .formatted(String.join(", ", holders)));
    }
    return notes.isEmpty()
        ? null
        : String.join(" ", notes) + " Use DELETE with a condition for those.";
  }
}
