package io.carbyne.flink;

import static java.util.Objects.requireNonNull;

import io.carbyne.core.connect.StagedBatch;
import io.carbyne.core.connect.StagedRows;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.core.meta.StreamMark;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.typeutils.base.LongSerializer;
import org.apache.flink.api.common.typeutils.base.array.BytePrimitiveArraySerializer;
import org.apache.flink.runtime.checkpoint.CheckpointOptions;
import org.apache.flink.runtime.checkpoint.SavepointType;
import org.apache.flink.runtime.state.CheckpointStreamFactory;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.connector.sink2.CommittableMessage;
import org.apache.flink.streaming.api.connector.sink2.CommittableSummary;
import org.apache.flink.streaming.api.connector.sink2.CommittableWithLineage;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.operators.OperatorSnapshotFutures;
import org.apache.flink.streaming.api.operators.util.SimpleVersionedListState;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.jspecify.annotations.Nullable;

/**
 * Collects all the files of a checkpoint into one batch. Every restart begins a new {@link JobRun},
 * so new rows never reuse a batch number that the table has already committed.
 */
final class Gatherer extends AbstractStreamOperator<CommittableMessage<BatchCommittable>>
    implements OneInputStreamOperator<
        CommittableMessage<StagingWriter.Report>, CommittableMessage<BatchCommittable>> {
  private static final long serialVersionUID = 1;

  private final ExactlyOnceSink sink;
  private final boolean takesCheckpoints;
  private final List<StagingWriter.Staged> staged = new ArrayList<>();

  /** The version that each of this run's writers has last reported. */
  private final Map<String, Long> liveWriters = new HashMap<>();

  private int writerCount;
  private boolean hasListed;

  /** Each subfolder from below this version is in a committable, so a restart need not list it. */
  private long listFrom;

  private transient @Nullable ListState<Long> listFromState;
  private transient @Nullable ListState<SavedPosition> state;
  private transient @Nullable JobRun run;
  private boolean resumed;
  private boolean snapshotIsExact;
  private long batches;
  private long lastCheckpoint;

  Gatherer(ExactlyOnceSink sink, boolean takesCheckpoints) {
    this.sink = sink;
    this.takesCheckpoints = takesCheckpoints;
  }

  private String folder() {
    return sink.folderOf(getRuntimeContext().getJobInfo());
  }

  @Override
  public void initializeState(StateInitializationContext context) throws Exception {
    super.initializeState(context);
    state =
        new SimpleVersionedListState<>(
            context
                .getOperatorStateStore()
                .getListState(
                    new ListStateDescriptor<>("position", BytePrimitiveArraySerializer.INSTANCE)),
            new StateCodec<>(SavedPosition::write, SavedPosition::read));
    SavedPosition from = new SavedPosition(sink.tableId(), folder(), 0, true);
    for (SavedPosition saved : state.get()) {
      // A job that now writes to a different table ignores its saved position.
      resumed = saved.tableId().equals(sink.tableId());
      from = resumed ? saved : from;
    }
    listFromState =
        context
            .getOperatorStateStore()
            .getListState(new ListStateDescriptor<>("listFrom", LongSerializer.INSTANCE));
    for (long saved : listFromState.get()) {
      listFrom = resumed ? saved : 0;
    }
    Snapshot table = sink.location().open().snapshot();
    // Without checkpoints, Flink may rerun a job that has committed. The repeated load must count
    // only once.
    boolean repeatsLoad = !resumed && table.labels().contains(folder());
    run = repeatsLoad ? JobRun.begin(folder(), 0) : from.resume(table, sink);
  }

  @Override
  public OperatorSnapshotFutures snapshotState(
      long checkpoint, long time, CheckpointOptions options, CheckpointStreamFactory streams)
      throws Exception {
    // Flink aligns barriers only in a job that takes checkpoints. Stopping with a savepoint needs
    // no alignment, since no row follows the barrier.
    snapshotIsExact =
        takesCheckpoints
            || (options.getCheckpointType() instanceof SavepointType type && type.isSynchronous());
    return super.snapshotState(checkpoint, time, options, streams);
  }

  @Override
  public void snapshotState(StateSnapshotContext context) throws Exception {
    super.snapshotState(context);
    if (hasListed) {
      listFrom = Collections.min(liveWriters.values());
    }
    requireNonNull(listFromState).update(List.of(listFrom));
    JobRun current = requireNonNull(run);
    requireNonNull(state)
        .update(
            List.of(
                new SavedPosition(
                    sink.tableId(), current.job(), current.start() + batches, snapshotIsExact)));
  }

  @Override
  public void processElement(StreamRecord<CommittableMessage<StagingWriter.Report>> element) {
    if (element.getValue() instanceof CommittableWithLineage<StagingWriter.Report> message) {
      liveWriters.put(message.getCommittable().writer(), message.getCommittable().version());
      staged.addAll(message.getCommittable().staged());
    } else if (element.getValue() instanceof CommittableSummary<StagingWriter.Report> summary) {
      writerCount = summary.getNumberOfSubtasks();
    }
  }

  @Override
  public void prepareSnapshotPreBarrier(long checkpoint) {
    emitBatch(checkpoint, false);
    lastCheckpoint = checkpoint;
  }

  @Override
  public void finish() {
    emitBatch(lastCheckpoint + 1, true);
  }

  private void emitBatch(long checkpoint, boolean last) {
    String folder = folder();
    // At the end no writer is left, and a failing one may have written a file since the first
    // listing.
    List<String> abandoned =
        last
            ? StagedBatch.uncommittedIn(sink.location().storage(), folder, 0)
            : findAbandoned(folder);
    if (staged.isEmpty() && abandoned.isEmpty() && !last) {
      return;
    }
    boolean isLoad = last && lastCheckpoint == 0 && !resumed;
    StagedBatch batch =
        new StagedBatch(
            sink.tableId(),
            folder,
            staged.stream().map(StagingWriter.Staged::subfolder).toList(),
            isLoad ? null : new StreamMark.Epoch(requireNonNull(run).queryId(), batches, 0),
            new StagedRows(
                sink.target().definition(),
                sink.target().isChangelog(),
                staged.stream().map(StagingWriter.Staged::message).toList()));
    batches += staged.isEmpty() ? 0 : 1;
    staged.clear();
    output.collect(new StreamRecord<>(new CommittableSummary<>(0, 1, checkpoint, 1, 0)));
    output.collect(
        new StreamRecord<>(
            new CommittableWithLineage<>(
                new BatchCommittable(batch, abandoned, last), checkpoint, 0)));
  }

  /**
   * Lists the files that the job's earlier attempts left behind. They are deleted only when this
   * checkpoint is complete. By then the restored batches are committed, and no later attempt can
   * have written a file on this list.
   */
  private List<String> findAbandoned(String folder) {
    if (hasListed || liveWriters.isEmpty() || liveWriters.size() != writerCount) {
      return List.of();
    }
    hasListed = true;
    return StagedBatch.uncommittedIn(sink.location().storage(), folder, listFrom).stream()
        .filter(
            file ->
                liveWriters.keySet().stream()
                    .noneMatch(writer -> StagingWriter.wrote(writer, file)))
        .toList();
  }
}
