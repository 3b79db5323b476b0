package io.carbyne.spark.command;

import io.carbyne.core.connect.TableMaintenance;
import io.carbyne.core.connect.TableMaintenance.CompactionKind;
import io.carbyne.core.meta.CompactionResult;
import io.carbyne.core.meta.Names;
import io.carbyne.spark.catalog.TableName;
import io.carbyne.spark.data.SparkTasks;
import io.carbyne.spark.table.Compactors;
import java.util.List;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/** ALTER TABLE ... COMPACT, which returns the segments that it made. */
public record Compact(List<String> table, String kind, List<String> segments) implements Statement {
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
    CompactionKind chosen = Names.parse("kind of compaction", kind, CompactionKind.class);
    TableMaintenance maintenance =
        Compactors.of(spark, TableName.require(spark, table).forChange());
    List<CompactionResult> made =
        SparkTasks.unwrapping(() -> maintenance.compact(chosen, segments));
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
