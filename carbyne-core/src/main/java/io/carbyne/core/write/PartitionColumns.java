package io.carbyne.core.write;

import io.carbyne.core.meta.Bucketing;
import io.carbyne.core.meta.Partition;
import io.carbyne.core.meta.PartitionField;
import io.carbyne.core.meta.TableDefinition;
import io.carbyne.core.sort.RowOrder;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Schema;
import io.carbyne.format.type.Type;
import io.carbyne.format.vector.Batch;
import io.carbyne.format.vector.Vector;
import java.util.ArrayList;
import java.util.List;

/**
 * Finds each row's partition. Time partition values, and then the bucket, are appended as extra
 * columns after the table's.
 */
final class PartitionColumns {
  /** Receives a run of consecutive rows that belong to one partition. */
  interface RunConsumer {
    void accept(Partition partition, int from, int to);
  }

  private final TableDefinition definition;
  private final List<Field> fields;
  private final RowOrder order;

  PartitionColumns(TableDefinition definition) {
    this.definition = definition;
    this.fields = new ArrayList<>(definition.schema().fields());
    List<Integer> positions = new ArrayList<>();
    for (PartitionField level : definition.partitioning()) {
      if (!level.isIdentity()) {
        fields.add(Field.of(Integer.MAX_VALUE - positions.size(), level.name(), level.type()));
      }
      positions.add(level.isIdentity() ? fields.indexOf(level.column()) : fields.size() - 1);
    }
    if (definition.bucketing() != null) {
      fields.add(Field.of(Integer.MAX_VALUE - positions.size(), "bucket", Type.INT));
      positions.add(fields.size() - 1);
    }
    this.order = new RowOrder(positions);
  }

  Schema extendedSchema() {
    return new Schema(fields);
  }

  /** Where each level's values are in an extended batch. */
  List<Integer> positions() {
    return order.columns();
  }

  Batch extend(Batch batch) {
    List<Vector> columns = new ArrayList<>(batch.columns());
    for (PartitionField level : definition.partitioning()) {
      if (!level.isIdentity()) {
        columns.add(level.apply(batch.column(fields.indexOf(level.column()))));
      }
    }
    Bucketing buckets = definition.bucketing();
    if (buckets != null) {
      columns.add(
          buckets.bucketsOf(
              buckets.columns().stream()
                  .map(column -> batch.column(fields.indexOf(column)))
                  .toList()));
    }
    return new Batch(columns, batch.rowCount());
  }

  void forEachRun(Batch extended, RunConsumer consumer) {
    List<Vector> columns = extended.columns();
    List<Vector> levels = positions().stream().map(columns::get).toList();
    for (int from = 0, to; from < extended.rowCount(); from = to) {
      to = levels.isEmpty() ? extended.rowCount() : from + 1;
      while (to < extended.rowCount() && order.compare(columns, from, columns, to) == 0) {
        to++;
      }
      consumer.accept(Partition.of(levels, from), from, to);
    }
  }
}
