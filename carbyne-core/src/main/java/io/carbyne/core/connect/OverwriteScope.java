package io.carbyne.core.connect;

import io.carbyne.core.expr.Expr;
import io.carbyne.core.expr.FilterDerivation;
import io.carbyne.core.meta.OverwriteMode;
import io.carbyne.core.meta.Partition;
import io.carbyne.core.meta.TableDefinition;
import io.carbyne.core.txn.Overwrite;
import io.carbyne.core.txn.Partitions;
import io.carbyne.format.type.Value;
import java.util.Map;
import java.util.Optional;

/**
 * The rows that an overwrite replaces. For an arbitrary condition, {@link RowChangeOperation} finds
 * the rows.
 */
public final class OverwriteScope {
  public static final OverwriteScope ENTIRE_TABLE = new OverwriteScope(Overwrite.ENTIRE_TABLE);

  /** The partitions that the write has rows for, or every row if the table has no partitions. */
  public static final OverwriteScope WRITTEN_PARTITIONS =
      new OverwriteScope(Overwrite.WRITTEN_PARTITIONS);

  private final Overwrite rows;

  OverwriteScope(Overwrite rows) {
    this.rows = rows;
  }

  /**
   * The scope of a statement with a PARTITION clause, which may be empty.
   *
   * @param fixed the values that the clause gives, by partition level. An empty value is null
   */
  public static OverwriteScope of(
      OverwriteMode mode, TableDefinition table, Map<Integer, Optional<Value>> fixed) {
    return mode.replacesWrittenPartitions(table, fixed.size())
        ? WRITTEN_PARTITIONS
        : new OverwriteScope(new Overwrite.ChosenPartitions(Partition.having(fixed)));
  }

  /**
   * The partitions that meet a condition over field ids, or empty if the condition reads any other
   * column.
   */
  public static Optional<OverwriteScope> partitionsPassing(TableDefinition table, Expr condition) {
    return new FilterDerivation(table.schema())
        .of(condition)
        .flatMap(filter -> Partitions.passing(table, filter))
        .map(Overwrite.ChosenPartitions::new)
        .map(OverwriteScope::new);
  }

  Overwrite rows() {
    return rows;
  }
}
