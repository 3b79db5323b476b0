package io.carbyne.flink;

import io.carbyne.core.connect.StagedBatch;
import io.carbyne.core.connect.task.SortSpace;
import io.carbyne.format.storage.Storage;
import java.nio.file.Path;
import java.util.UUID;
import org.apache.flink.api.common.JobInfo;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.connector.sink2.Committer;
import org.apache.flink.api.connector.sink2.CommitterInitContext;
import org.apache.flink.api.connector.sink2.InitContext;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.SupportsCommitter;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.streaming.api.connector.sink2.CommittableMessage;
import org.apache.flink.streaming.api.connector.sink2.CommittableMessageTypeInfo;
import org.apache.flink.streaming.api.connector.sink2.SupportsPreCommitTopology;
import org.apache.flink.streaming.api.connector.sink2.SupportsPreWriteTopology;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.table.data.RowData;

/**
 * A sink that commits each row exactly once. Each {@link StagingWriter} writes data files for each
 * checkpoint, a single {@link Gatherer} collects the files into a batch, and a single {@link
 * BatchCommitter} adds the batch to the table once the checkpoint is complete.
 *
 * @param allowsDuplicates whether the job may resume from a point that the table has moved past
 * @param plan distinguishes jobs that were given the same id, and two sinks of one job
 */
record ExactlyOnceSink(
    TableLocation location, SinkTarget target, boolean allowsDuplicates, UUID plan)
    implements Sink<RowData>,
        SupportsPreWriteTopology<RowData>,
        SupportsPreCommitTopology<StagingWriter.Report, BatchCommittable>,
        SupportsCommitter<BatchCommittable> {

  private static final int MIN_ASSUMED_TASKS = 4;

  String tableId() {
    return target.definition().id();
  }

  /** Returns the job's staging folder, which stays the same across restarts. */
  String folderOf(JobInfo job) {
    return StagedBatch.folderOf(job.getJobId().toHexString(), plan);
  }

  /** Sends all the changes of a key to one writer, which numbers them. */
  @Override
  public DataStream<RowData> addPreWriteTopology(DataStream<RowData> rows) {
    if (target.definition().primaryKey().isEmpty()) {
      return rows;
    }
    // Only the shuffle is wanted. A batch job would sort a keyed stream, and lose the rows' order.
    return new DataStream<>(
        rows.getExecutionEnvironment(),
        rows.keyBy(new KeyHash(target), Types.INT).getTransformation());
  }

  @Override
  public SinkWriter<RowData> createWriter(WriterInitContext context) {
    Storage table = location.storage();
    String folder = folderOf(context.getJobInfo());
    SortSpace space = sortSpace(context);
    return new StagingWriter(
        target,
        () -> location.open().snapshot().version(),
        subfolder -> StagedBatch.newWriter(table, target.definition(), folder, subfolder, space));
  }

  /** A sink cannot learn how many tasks share its heap, so it assumes at most two for each core. */
  private static SortSpace sortSpace(InitContext context) {
    int writers =
        Math.min(
            context.getTaskInfo().getNumberOfParallelSubtasks(),
            2 * Runtime.getRuntime().availableProcessors());
    return SortSpace.shareOfHeap(
        Math.max(MIN_ASSUMED_TASKS, writers), Path.of(System.getProperty("java.io.tmpdir")));
  }

  @Override
  public DataStream<CommittableMessage<BatchCommittable>> addPreCommitTopology(
      DataStream<CommittableMessage<StagingWriter.Report>> reports) {
    // Flink calls this while it builds the job, so a DataStream program's settings are final by
    // now.
    CheckpointSettings.check(reports, location);
    boolean takesCheckpoints =
        reports.getExecutionEnvironment().getCheckpointConfig().isCheckpointingEnabled();
    return reports
        .global()
        .transform(
            "Gatherer",
            CommittableMessageTypeInfo.of(this::getCommittableSerializer),
            new Gatherer(this, takesCheckpoints))
        .setParallelism(1)
        .setMaxParallelism(1)
        // Flink runs as many committers as writers. This leaves all but the first idle.
        .global();
  }

  @Override
  public Committer<BatchCommittable> createCommitter(CommitterInitContext context) {
    return new BatchCommitter(location.open(), allowsDuplicates, sortSpace(context));
  }

  @Override
  public SimpleVersionedSerializer<StagingWriter.Report> getWriteResultSerializer() {
    return new StateCodec<>(StagingWriter.Report::write, StagingWriter.Report::read);
  }

  @Override
  public SimpleVersionedSerializer<BatchCommittable> getCommittableSerializer() {
    return BatchCommittable.codec();
  }
}
