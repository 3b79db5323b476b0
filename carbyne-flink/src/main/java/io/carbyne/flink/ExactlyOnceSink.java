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
 * Each {@link Stager} writes a file for each checkpoint, one {@link Gatherer} makes a batch of
 * them, and one {@link BatchCommitter} adds it to the table once the checkpoint is complete.
 *
 * @param columns the table's, in the order of the declared ones
 * @param allowsDuplicates whether the job may resume from a point that the table has moved past
 * @param plan tells apart jobs that were given one id, and two sinks of one job
 */
record ExactlyOnceSink(
    Place place,
    String tableId,
    Schema columns,
    RowType declared,
    boolean allowsDuplicates,
    UUID plan)
    implements Sink<RowData>,
        SupportsPreCommitTopology<Stager.Report, Delivery>,
        SupportsCommitter<Delivery> {

  /** The same through all of a job's restarts. */
  String folderOf(JobInfo job) {
    return StagedBatch.folderOf(job.getJobId().toHexString(), plan);
  }

  @Override
  public SinkWriter<RowData> createWriter(WriterInitContext context) {
    return new Stager(
        place.storage().child(folderOf(context.getJobInfo())),
        columns,
        FlinkValues.toSdk(declared));
  }

  @Override
  public DataStream<CommittableMessage<Delivery>> addPreCommitTopology(
      DataStream<CommittableMessage<Stager.Report>> reports) {
    // Flink calls this as it builds the job, so a DataStream program has made all its settings.
    CheckpointSettings.check(reports, place);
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
  public Committer<Delivery> createCommitter(CommitterInitContext context) {
    return new BatchCommitter(place.open(), allowsDuplicates);
  }

  @Override
  public SimpleVersionedSerializer<Stager.Report> getWriteResultSerializer() {
    return new StateCodec<>(Stager.Report::write, Stager.Report::read);
  }

  @Override
  public SimpleVersionedSerializer<Delivery> getCommittableSerializer() {
    return Delivery.codec();
  }
}
