package io.carbyne.core.connect;

import io.carbyne.core.connect.task.Tasks;
import io.carbyne.core.expr.Expr;
import io.carbyne.core.expr.FilterDerivation;
import io.carbyne.core.maintain.Cleaner;
import io.carbyne.core.maintain.Compactor;
import io.carbyne.core.maintain.Maintainer;
import io.carbyne.core.maintain.Verifier;
import io.carbyne.core.meta.CleanOptions;
import io.carbyne.core.meta.CleanResult;
import io.carbyne.core.meta.CompactionResult;
import io.carbyne.core.meta.MaintenanceResult;
import io.carbyne.core.meta.MaintenanceSetting;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.core.meta.TableDefinition;
import io.carbyne.core.meta.VerifyResult;
import io.carbyne.core.txn.Table;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.filter.Filter;
import java.util.List;
import java.util.Map;

/** Compacts, cleans and verifies a table, in the tasks of its {@link Catalog}. */
public final class TableMaintenance {
  /** How a compaction chooses its segments. */
  public enum CompactionKind {
    /** Merges segments of one level, whenever there are as many as that level's threshold. */
    MINOR,
    /** Segments that fit in one of the target size, and the small files of one segment. */
    MAJOR,
    /** Each file that has lost a row, so that clean-up can erase the row. */
    PURGE,
    /** The segments that the caller names. */
    CUSTOM,
    /** The finished streaming segments. */
    STREAMING,
    /** The streaming segments, the open one too. */
    CLOSE_STREAMING
  }

  private final Table table;
  private final Tasks tasks;
  private final Compactor compactor;
  private final Maintainer maintainer;

  TableMaintenance(Table table, Tasks tasks, Map<MaintenanceSetting, String> session) {
    this.table = table;
    this.tasks = tasks;
    this.compactor = new Compactor(table, tasks, session);
    this.maintainer = new Maintainer(table, tasks, session);
  }

  /** Merges segments, and commits each new one by itself. Only a custom compaction takes ids. */
  public List<CompactionResult> compact(CompactionKind kind, List<String> segmentIds) {
    if ((kind == CompactionKind.CUSTOM) == segmentIds.isEmpty()) {
      throw CarbyneException.invalid(
          "Only a custom compaction names its segments, and it must. Write: COMPACT 'CUSTOM' WHERE SEGMENT.ID IN (2, 3)");
    }
    return switch (kind) {
      case MINOR -> compactor.minor();
      case MAJOR -> compactor.major();
      case PURGE -> compactor.purge();
      case CUSTOM -> compactor.custom(segmentIds);
      case STREAMING -> compactor.handoff();
      case CLOSE_STREAMING -> {
        finishStreaming();
        yield compactor.handoff();
      }
    };
  }

  /** Rewrites the files that are small, have lost many rows or are out of order. */
  public List<CompactionResult> optimize() {
    return compactor.optimize(Filter.alwaysTrue());
  }

  /** The same, only in the partitions that meet a condition over field ids. */
  public List<CompactionResult> optimize(Expr partitions) {
    return compactor.optimize(
        new FilterDerivation(table.snapshot().definition().schema())
            .of(partitions)
            .orElseThrow(TableMaintenance::unusableCondition));
  }

  /** Creates the error for a condition that cannot choose partitions. */
  public static CarbyneException unusableCondition() {
    return CarbyneException.invalid(
        "The condition of OPTIMIZE must compare partition columns with constants, as in day >= '2024-03-01'. Rewrite it so.");
  }

  /** Closes the open streaming segment. A stream's next batch opens another. */
  public void finishStreaming() {
    compactor.finishStreaming(segment -> true);
  }

  /**
   * Runs a minor compaction, if the settings ask for one after each load. A failure is only logged.
   */
  public void afterLoad(TableDefinition definition) {
    maintainer.afterLoad(definition);
  }

  void afterWrite(Snapshot before, Snapshot after) {
    if (maintainer.isDueAfterWrite(before, after)) {
      maintainer.afterWrite();
    }
  }

  /**
   * Whether the batch that led from one version to another has left work for {@link
   * #afterMicroBatch}. It reads nothing.
   */
  public boolean isDueAfterMicroBatch(Snapshot before, Snapshot after) {
    return maintainer.isDueAfterMicroBatch(before, after);
  }

  /**
   * Hands off the finished streaming segments, and maintains the table if it asks that of its
   * writers. An endless stream calls this in a thread of its own, so that no batch waits. A failure
   * is only logged.
   */
  public void afterMicroBatch() {
    maintainer.afterMicroBatch();
  }

  /** Does whatever maintenance is due, unless the table's is off or under way. */
  public MaintenanceResult run() {
    return maintainer.run();
  }

  /** Deletes the old versions, and the files that no remaining version needs. */
  public CleanResult clean(CleanOptions options) {
    return Cleaner.clean(table, tasks, options);
  }

  /** Reads everything that the table is made of, and reports what is damaged. */
  public VerifyResult verify() {
    return Verifier.verify(table);
  }
}
