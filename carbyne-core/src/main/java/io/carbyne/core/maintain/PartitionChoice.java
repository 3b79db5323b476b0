package io.carbyne.core.maintain;

import io.carbyne.core.meta.Partition;
import io.carbyne.core.meta.PartitionField;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.core.meta.TableDefinition;
import io.carbyne.core.txn.Partitions;
import io.carbyne.core.txn.Table;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import io.carbyne.format.filter.Filter;
import io.carbyne.format.type.Field;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** The partitions that a statement's condition chooses. */
final class PartitionChoice {
  private final Table table;
  private final TableDefinition definition;
  private final Filter filter;

  /** Refuses a filter on a column that the table is not partitioned by. */
  PartitionChoice(Table table, Snapshot snapshot, Filter filter) {
    this.table = table;
    this.definition = snapshot.definition();
    this.filter = filter;
    List<Field> columns =
        definition.partitioning().stream().map(PartitionField::column).distinct().toList();
    if (!columns.stream().map(Field::id).toList().containsAll(filter.columnIds())) {
      throw columns.isEmpty()
          ? CarbyneException.invalid(
              "The table has no partitions, so OPTIMIZE cannot choose any. Remove the WHERE.")
          : CarbyneException.invalid(
              "OPTIMIZE works on whole partitions, so its condition may name only %s. Remove the other columns.",
              columns.stream().map(Field::name).collect(Collectors.joining(", ")));
    }
  }

  /**
   * A partition of time or a bucket holds many values, and is chosen if any of its files may have a
   * row that passes.
   */
  Predicate<Partition> in(Snapshot snapshot) {
    if (!filter.columnIds().isEmpty()
        && !snapshot.definition().partitioning().equals(definition.partitioning())) {
      throw new CarbyneException(
          ErrorCode.COMMIT_CONFLICT,
          "The partition columns of the table at %s changed while it was being optimized. Run it again."
              .formatted(table.storage().location()));
    }
    return Partitions.passing(definition, filter)
        .orElseGet(
            () ->
                table.reader().scan(snapshot).where(filter).files().stream()
                        .map(
                            read ->
                                Partitions.partitionOf(snapshot, read.segment().schema())
                                    .apply(read.file()))
                        .collect(Collectors.toSet())
                    ::contains);
  }
}
