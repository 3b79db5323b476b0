package io.carbyne.core.maintain;

import io.carbyne.core.log.TableFolder;
import io.carbyne.core.meta.CleanOptions;
import io.carbyne.core.meta.CleanResult;
import io.carbyne.core.meta.CompactionResult;
import io.carbyne.core.meta.DataMap;
import io.carbyne.core.meta.MaintenanceResult;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.core.txn.Claim;
import io.carbyne.core.txn.DataMaps;
import io.carbyne.core.txn.Partitions;
import io.carbyne.core.txn.Table;
import io.carbyne.format.CarbyneException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * One round of a table's maintenance. Each step is safe beside any other writer, and runs even if
 * an earlier one failed: on a full disk, compaction fails and clean-up is the cure.
 */
final class MaintenanceRound {
  private final Compactor compactor;
  private final Table table;
  private final List<Throwable> failures = new ArrayList<>();
  private long filesCompacted;
  private long rowsExpired;
  private int indexesCompleted;
  private long filesDeleted;
  private long bytesDeleted;

  MaintenanceRound(Compactor compactor) {
    this.compactor = compactor;
    this.table = compactor.table();
  }

  MaintenanceResult result() {
    return new MaintenanceResult(
        Optional.empty(),
        filesCompacted,
        rowsExpired,
        indexesCompleted,
        filesDeleted,
        bytesDeleted,
        List.copyOf(failures));
  }

  /** Runs a step, and notes its failure. */
  void attempt(Runnable step) {
    try {
      step.run();
    } catch (Exception | LinkageError | OutOfMemoryError e) {
      // Engines throw checked exceptions that they do not declare. A writer may also lack an
      // index's library, or the memory for a merge.
      failures.add(e);
      if (e instanceof InterruptedException) {
        Thread.currentThread().interrupt();
      }
    }
  }

  void handOff(MaintenanceSchedule due) {
    attempt(
        () -> {
          if (due.isHandoffDue()) {
            count(compactor.handoff());
            count(compactor.mergeHandoffs());
          }
        });
  }

  void mergeTombstones(MaintenanceSchedule due) {
    if (due.hasTombstonesToMerge()) {
      attempt(compactor::mergeTombstones);
    }
  }

  /** Partitions expire first, so that nothing is compacted only to be dropped. */
  void keepUp(MaintenanceSchedule due) {
    attempt(() -> expirePartitions(due));
    attempt(
        () -> {
          if (due.allowsCompaction()) {
            count(compactor.routine());
          }
        });
    attempt(this::completeDataMaps);
    attempt(this::clean);
  }

  private void count(List<CompactionResult> made) {
    filesCompacted += made.stream().mapToLong(CompactionResult::filesRemoved).sum();
  }

  private void expirePartitions(MaintenanceSchedule due) {
    Instant now = Instant.now();
    if (due.mayHaveExpiredPartitions(now)) {
      rowsExpired = new Partitions(table).expire(now);
    }
  }

  private void completeDataMaps() {
    for (DataMap dataMap : schedule().incompleteDataMaps()) {
      attempt(
          () -> {
            new DataMaps(table).complete(dataMap);
            indexesCompleted++;
          });
    }
  }

  private void clean() {
    MaintenanceSchedule due = schedule();
    Snapshot snapshot = due.snapshot();
    Instant now = Instant.now();
    // Waiting until some versions have expired keeps a busy table from being cleaned at each round.
    Instant overdue = now.minus(due.retention()).minus(due.period().dividedBy(2));
    if (snapshot.version() > snapshot.horizon()
        && due.mayHaveExpiredVersions(now)
        && hasCommitBefore(overdue, snapshot)
        // A write that keeps losing has asked for its turn. It may be outlasting the retention, and
        // a clean-up would make it start again.
        && !new Claim(table.storage(), TableFolder.TURN).isHeldByAnother()) {
      CleanResult cleaned =
          Cleaner.clean(
              table,
              compactor.tasks(),
              new CleanOptions(false, false, Optional.of(due.retention())));
      filesDeleted = cleaned.files();
      bytesDeleted = cleaned.bytes();
    }
  }

  private boolean hasCommitBefore(Instant time, Snapshot snapshot) {
    try {
      return table.log().history().commit(snapshot.horizon() + 1).time().isBefore(time);
    } catch (CarbyneException e) {
      // Another clean-up may just have deleted that entry.
      if (table.snapshot().horizon() == snapshot.horizon()) {
        throw e;
      }
      return false;
    }
  }

  MaintenanceSchedule schedule() {
    return new MaintenanceSchedule(table.snapshot(), compactor.session());
  }
}
