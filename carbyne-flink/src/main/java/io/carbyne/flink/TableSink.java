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

/** A table that takes inserts. */
record TableSink(ConnectorOptions options, String tableId, Schema columns, RowType declared)
    implements DynamicTableSink, SupportsTargetColumnWriting {
  @Override
  public ChangelogMode getChangelogMode(ChangelogMode requested) {
    return ChangelogMode.insertOnly();
  }

  /** Flink fills the columns that an INSERT leaves out with nulls, whatever their defaults are. */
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
            options.place(),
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
    return "Carbyne " + options.place();
  }
}
