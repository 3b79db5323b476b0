package io.carbyne.flink;

import io.carbyne.core.meta.ColumnDefaults;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Schema;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.connector.sink.SinkV2Provider;
import org.apache.flink.table.connector.sink.abilities.SupportsTargetColumnWriting;
import org.apache.flink.table.types.logical.RowType;

/** The planner's view of a table as an insert-only sink. */
record TableSink(ConnectorOptions options, String tableId, Schema columns, RowType declared)
    implements DynamicTableSink, SupportsTargetColumnWriting {
  @Override
  public ChangelogMode getChangelogMode(ChangelogMode requested) {
    return ChangelogMode.insertOnly();
  }

  /**
   * Refuses an INSERT that omits a column with a default, because Flink would fill the column with
   * nulls.
   */
  @Override
  public boolean applyTargetColumns(int[][] targets) {
    List<Field> omitted = new ArrayList<>(columns.fields());
    Arrays.stream(targets).forEach(path -> omitted.remove(columns.fields().get(path[0])));
    ColumnDefaults.refuseOmitted(omitted, "Flink");
    return false;
  }

  @Override
  public SinkRuntimeProvider getSinkRuntimeProvider(Context context) {
    return SinkV2Provider.of(
        new ExactlyOnceSink(
            options.location(),
            tableId,
            columns,
            declared,
            options.allowsDuplicates(),
            UUID.randomUUID()));
  }

  @Override
  public DynamicTableSink copy() {
    return this;
  }

  @Override
  public String asSummaryString() {
    return "Carbyne " + options.location();
  }
}
