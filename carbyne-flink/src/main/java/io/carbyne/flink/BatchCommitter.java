package io.carbyne.flink;

import io.carbyne.core.connect.StagedBatch;
import io.carbyne.core.connect.TableHandle;
import io.carbyne.core.connect.task.SortSpace;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.core.meta.StreamMark;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import java.util.Collection;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import org.apache.flink.api.connector.sink2.Committer;
import org.apache.flink.util.concurrent.ExecutorThreadFactory;

/** Commits staged batches, and then hands off and maintains the table when that is due. */
final class BatchCommitter implements Committer<BatchCommittable> {
  private final TableHandle table;
  private final boolean allowsDuplicates;

  private final SortSpace space;

  // A handoff runs in its own thread, since it may take longer than a checkpoint is allowed to.
  private final ExecutorService handoffs =
      Executors.newSingleThreadExecutor(new ExecutorThreadFactory("carbyne-handoff"));
  private final Semaphore handoffTurn = new Semaphore(1);

  BatchCommitter(TableHandle table, boolean allowsDuplicates, SortSpace space) {
    this.space = space;
    this.table = table;
    this.allowsDuplicates = allowsDuplicates;
  }

  /** Flink calls this once for each checkpoint, in order. */
  @Override
  public void commit(Collection<CommitRequest<BatchCommittable>> requests)
      throws InterruptedException {
    for (CommitRequest<BatchCommittable> request : requests) {
      BatchCommittable committable = request.getCommittable();
      boolean isMaintenanceDue = commit(committable.batch());
      String folder = committable.batch().folder();
      StagedBatch.abandon(table.storage(), folder, committable.abandoned());
      if (committable.last()) {
        StagedBatch.deleteIfEmpty(table.storage(), folder);
        // The wait is here because in close() a cancelled task would wait too, and could not be
        // interrupted.
        handoffTurn.acquire();
        handOff();
      } else if (isMaintenanceDue && handoffTurn.tryAcquire()) {
        handoffs.execute(this::handOff);
      }
    }
  }

  /** Returns whether the table now needs maintenance. */
  private boolean commit(StagedBatch batch) {
    Optional<String> refusal = refusal(batch, table.snapshot());
    if (refusal.isPresent()) {
      throw Refusals.endingTheJob(refusal.get());
    }
    // Another run may commit meanwhile. The job then restarts, and fails the check above.
    return batch.commit(
        table,
        space,
        base ->
            refusal(batch, base)
                .ifPresent(
                    reason -> {
                      throw new CarbyneException(ErrorCode.COMMIT_CONFLICT, reason);
                    }));
  }

  private Optional<String> refusal(StagedBatch batch, Snapshot snapshot) {
    StreamMark.Epoch epoch = batch.epoch();
    // A replaced table needs no check here, since the batch's own commit refuses it.
    if (epoch == null
        || batch.files().isEmpty()
        || !batch.tableId().equals(snapshot.definition().id())) {
      return Optional.empty();
    }
    JobRun run = JobRun.parse(epoch.queryId());
    if (run == null || run.hasCommitted(epoch.number(), snapshot)) {
      return Optional.empty();
    }
    long others = run.positionOfOthers(snapshot);
    String location = table.storage().location();
    if (others < run.start()) {
      return Optional.of(
          "The table at %s lacks the job's earlier rows. If it is an old copy, start the job from a checkpoint as old."
              .formatted(location));
    } else if (others > run.start() && !allowsDuplicates) {
      return Optional.of(
          "Another run of this job has committed to %s from the same savepoint or checkpoint on, so rows would come twice. Go on with that run, or set '%s' to true to accept them."
              .formatted(location, ConnectorOptions.ALLOW_DUPLICATES.key()));
    }
    return Optional.empty();
  }

  private void handOff() {
    try {
      table.maintenance().afterMicroBatch();
    } finally {
      handoffTurn.release();
    }
  }

  @Override
  public void close() {
    handoffs.shutdownNow();
  }
}
