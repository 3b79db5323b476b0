package io.carbyne.core.maintain;

import io.carbyne.core.connect.task.Tasks;
import io.carbyne.core.log.TableFolder;
import io.carbyne.core.meta.MaintenanceMode;
import io.carbyne.core.meta.MaintenanceResult;
import io.carbyne.core.meta.MaintenanceSetting;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.core.meta.TableDefinition;
import io.carbyne.core.txn.Claim;
import io.carbyne.core.txn.Table;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * Keeps a table compact, indexed and cleaned, after its writes or on request. A claim lets one
 * process do that at a time, while the others go on writing. The claim only saves work: each step
 * is an ordinary commit.
 *
 * @param session the settings that count where the table has no property
 */
public record Maintainer(Table table, Tasks tasks, Map<MaintenanceSetting, String> session) {
  // If the claim's holder dies, the others leave the table alone for about as long as it could have
  // taken.
  private static final long MIN_CLAIM_SECONDS = 10;
  private static final long MAX_CLAIM_SECONDS = 3600;
  private static final long SLOW_BYTES_PER_SECOND = 2 << 20;

  private Compactor compactor() {
    return new Compactor(table, tasks, session);
  }

  /**
   * Whether the write that led from one version to another has left work for {@link #afterWrite}.
   * It reads nothing, and never fails.
   */
  public boolean isDueAfterWrite(Snapshot before, Snapshot after) {
    return judge(
        () -> {
          MaintenanceSchedule due = new MaintenanceSchedule(after, session);
          return !before.equals(after)
              && (due.hasTombstonesToMerge()
                  || (MaintenanceMode.of(after) == MaintenanceMode.AUTO && hasWork(due, before)));
        });
  }

  /** The same for {@link #afterMicroBatch}. */
  public boolean isDueAfterMicroBatch(Snapshot before, Snapshot after) {
    return judge(new MaintenanceSchedule(after, session)::isHandoffDue)
        || isDueAfterWrite(before, after);
  }

  private boolean hasWork(MaintenanceSchedule due, Snapshot before) {
    Instant now = due.snapshot().time();
    return (due.allowsCompaction() && compactor().mayNeedRoutine(before, due.snapshot()))
        || (due.beginsPeriod(before)
            && (due.mayHaveExpiredVersions(now)
                || due.mayHaveExpiredPartitions(now)
                || !due.incompleteDataMaps().isEmpty()));
  }

  private boolean judge(BooleanSupplier isDue) {
    try {
      return isDue.getAsBoolean();
    } catch (RuntimeException e) {
      warn(e);
      return false;
    }
  }

  /**
   * Does what the table asks of its writers. A failure is only logged, since the write is
   * committed.
   */
  public void afterWrite() {
    asWriter(round -> keepUpAsWriter(round, round.schedule()));
  }

  /** As {@link #afterWrite}, but it first hands off the finished streaming segments. */
  public void afterMicroBatch() {
    asWriter(
        round -> {
          round.handOff(round.schedule());
          keepUpAsWriter(round, round.schedule());
        });
  }

  /**
   * Runs a minor compaction, if {@code AUTO_LOAD_MERGE} asks for one after each load. A failure is
   * only logged.
   */
  public void afterLoad(TableDefinition definition) {
    asWriter(
        round -> {
          if (Boolean.parseBoolean(
              MaintenanceSetting.AUTO_LOAD_MERGE.valueIn(definition.properties(), session))) {
            compactor().minor();
          }
        });
  }

  private void asWriter(Consumer<MaintenanceRound> work) {
    MaintenanceRound round = new MaintenanceRound(compactor());
    round.attempt(() -> work.accept(round));
    round.result().failures().forEach(this::warn);
  }

  private void keepUpAsWriter(MaintenanceRound round, MaintenanceSchedule due) {
    boolean isAuto = MaintenanceMode.of(due.snapshot()) == MaintenanceMode.AUTO;
    Claim claim = new Claim(table.storage(), TableFolder.COMPACTING);
    if ((isAuto || due.hasTombstonesToMerge()) && claim.tryToTake(claimFor(due.snapshot()))) {
      round.mergeTombstones(due);
      if (isAuto) {
        round.keepUp(due);
      }
      // After a failure the claim is left to run out, so that not every write pays for the same
      // failure. An interrupted thread is only being stopped, and a dropped table needs no claim.
      if (round.result().failures().isEmpty()
          || Thread.currentThread().isInterrupted()
          || round.result().failures().stream().anyMatch(Maintainer::isNotFound)) {
        claim.release();
      }
    }
  }

  /**
   * Does all that is due, unless the table's maintenance is off or under way. It reports failures,
   * and throws none.
   */
  public MaintenanceResult run() {
    MaintenanceRound round = new MaintenanceRound(compactor());
    Claim claim = new Claim(table.storage(), TableFolder.COMPACTING);
    try {
      MaintenanceSchedule due = round.schedule();
      if (MaintenanceMode.of(due.snapshot()) == MaintenanceMode.OFF) {
        return MaintenanceResult.skipped("its MAINTENANCE is off");
      } else if (isTakenByAnother(claim, due.snapshot())) {
        return MaintenanceResult.skipped("another process is maintaining it");
      }
      round.handOff(due);
      round.mergeTombstones(due);
      round.keepUp(due);
      return round.result();
    } catch (CarbyneException e) {
      return MaintenanceResult.failed(e);
    } finally {
      claim.release();
    }
  }

  private static boolean isNotFound(Throwable failure) {
    return failure instanceof CarbyneException ours && ours.code() == ErrorCode.NOT_FOUND;
  }

  /**
   * A full disk has no room for a claim, and is what clean-up is needed for, so the work goes on
   * without one.
   */
  private static boolean isTakenByAnother(Claim claim, Snapshot snapshot) {
    try {
      return !claim.tryToTake(claimFor(snapshot));
    } catch (CarbyneException e) {
      if (e.code() != ErrorCode.STORAGE_FAILURE) {
        throw e;
      }
      return false;
    }
  }

  private static Duration claimFor(Snapshot snapshot) {
    long bytes =
        snapshot.liveSegments().stream().mapToLong(segment -> segment.live().bytes()).sum();
    return Duration.ofSeconds(
        Math.min(MAX_CLAIM_SECONDS, MIN_CLAIM_SECONDS + bytes / SLOW_BYTES_PER_SECOND));
  }

  private void warn(Throwable failure) {
    System.getLogger(Maintainer.class.getName())
        .log(
            System.Logger.Level.WARNING,
            "The rows are committed, but maintaining the table at %s afterwards failed: %s"
                .formatted(table.storage().location(), failure));
  }
}
