package io.carbyne.flink;

import io.carbyne.core.connect.StagedBatch;
import io.carbyne.format.type.Schema;
import java.util.UUID;
import org.apache.flink.api.common.JobInfo;
import org.apache.flink.api.connector.sink2.Committer;
import org.apache.flink.api.connector.sink2.CommitterInitContext;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.SupportsCommitter;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.streaming.api.connector.sink2.CommittableMessage;
import org.apache.flink.streaming.api.connector.sink2.CommittableMessageTypeInfo;
import org.apache.flink.streaming.api.connector.sink2.SupportsPreCommitTopology;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.RowType;

/**
 * A sink that commits each row exactly once. Each {@link StagingWriter} writes one file per
 * checkpoint, a single {@link Gatherer} collects the files into a batch, and a single {@link
 * BatchCommitter} adds the batch to the table once the checkpoint is complete.
 *
 * @param columns the table's columns, in their declared order
 * @param allowsDuplicates whether the job may resume from a point that the table has moved past
 * @param plan distinguishes jobs that were given the same id, and two sinks of one job
 */
record ExactlyOnceSink(
    TableLocation location,
    String tableId,
    Schema columns,
    RowType declared,
    boolean allowsDuplicates,
    UUID plan)
    implements Sink<RowData>,
        SupportsPreCommitTopology<StagingWriter.Report, BatchCommittable>,
        SupportsCommitter<BatchCommittable> {

  /** Returns the job's staging folder, which stays the same across restarts. */
  String folderOf(JobInfo job) {
    return StagedBatch.folderOf(job.getJobId().toHexString(), plan);
  }

  @Override
  public SinkWriter<RowData> createWriter(WriterInitContext context) {
    return new StagingWriter(
        location.storage().child(folderOf(context.getJobInfo())),
        columns,
        FlinkValues.toSdk(declared));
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
    return new BatchCommitter(location.open(), allowsDuplicates);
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
