package io.carbyne.flink;

import static java.util.Objects.requireNonNull;

import io.carbyne.core.connect.StagedBatch;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.core.meta.StreamMark;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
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
 * Makes one batch of all the files of a checkpoint. After any restart it is a new {@link JobRun},
 * so new rows never come under a number that the table has had.
 */
final class Gatherer extends AbstractStreamOperator<CommittableMessage<Delivery>>
    implements OneInputStreamOperator<
        CommittableMessage<Stager.Report>, CommittableMessage<Delivery>> {
  private static final long serialVersionUID = 1;

  private final ExactlyOnceSink sink;
  private final boolean takesCheckpoints;
  private final List<String> files = new ArrayList<>();
  private final Set<String> liveStagers = new HashSet<>();
  private int stagerCount;
  private boolean hasListed;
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
      // A job that is pointed at another table begins there anew.
      resumed = saved.tableId().equals(sink.tableId());
      from = resumed ? saved : from;
    }
    Snapshot table = sink.place().open().snapshot();
    // With no checkpoints, Flink may run a job again after its commit. A load then counts once.
    boolean repeatsLoad = !resumed && table.labels().contains(folder());
    run = repeatsLoad ? JobRun.begin(folder(), 0) : from.resume(table, sink);
  }

  @Override
  public OperatorSnapshotFutures snapshotState(
      long checkpoint, long time, CheckpointOptions options, CheckpointStreamFactory streams)
      throws Exception {
    // Flink aligns barriers only in a job with checkpoints. A stop needs none: no row follows it.
    snapshotIsExact =
        takesCheckpoints
            || (options.getCheckpointType() instanceof SavepointType type && type.isSynchronous());
    return super.snapshotState(checkpoint, time, options, streams);
  }

  @Override
  public void snapshotState(StateSnapshotContext context) throws Exception {
    super.snapshotState(context);
    JobRun current = requireNonNull(run);
    requireNonNull(state)
        .update(
            List.of(
                new SavedPosition(
                    sink.tableId(), current.job(), current.start() + batches, snapshotIsExact)));
  }

  @Override
  public void processElement(StreamRecord<CommittableMessage<Stager.Report>> element) {
    if (element.getValue() instanceof CommittableWithLineage<Stager.Report> message) {
      liveStagers.add(message.getCommittable().stager());
      files.addAll(message.getCommittable().files());
    } else if (element.getValue() instanceof CommittableSummary<Stager.Report> summary) {
      stagerCount = summary.getNumberOfSubtasks();
    }
  }

  @Override
  public void prepareSnapshotPreBarrier(long checkpoint) {
    deliver(checkpoint, false);
    lastCheckpoint = checkpoint;
  }

  @Override
  public void finish() {
    deliver(lastCheckpoint + 1, true);
  }

  private void deliver(long checkpoint, boolean last) {
    String folder = folder();
    // At the end no stager is left, and a dying one may have written since the first look.
    List<String> abandoned = last ? sink.place().storage().list(folder) : findAbandoned(folder);
    if (files.isEmpty() && abandoned.isEmpty() && !last) {
      return;
    }
    boolean isLoad = last && lastCheckpoint == 0 && !resumed;
    StagedBatch batch =
        new StagedBatch(
            sink.tableId(),
            folder,
            List.copyOf(files),
            isLoad ? null : new StreamMark.Epoch(requireNonNull(run).queryId(), batches, 0));
    batches += files.isEmpty() ? 0 : 1;
    files.clear();
    output.collect(new StreamRecord<>(new CommittableSummary<>(0, 1, checkpoint, 1, 0)));
    output.collect(
        new StreamRecord<>(
            new CommittableWithLineage<>(new Delivery(batch, abandoned, last), checkpoint, 0)));
  }

  /**
   * The files of the job's earlier tries. They go only when this checkpoint is complete: by then
   * the restored batches are committed, and no later try can have written what is listed here.
   */
  private List<String> findAbandoned(String folder) {
    if (hasListed || liveStagers.isEmpty() || liveStagers.size() != stagerCount) {
      return List.of();
    }
    hasListed = true;
    return sink.place().storage().list(folder).stream()
        .filter(file -> liveStagers.stream().noneMatch(stager -> Stager.wrote(stager, file)))
        .toList();
  }
}
