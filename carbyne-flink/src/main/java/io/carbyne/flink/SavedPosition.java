package io.carbyne.flink;

import io.carbyne.core.meta.Snapshot;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/**
 * How far a sink had got at a checkpoint or savepoint.
 *
 * @param job see {@link JobRun}
 * @param position how many batches the job had made, with those that were not yet committed
 * @param exact false if those batches may hold rows that the saved sources will read again
 */
record SavedPosition(String tableId, String job, long position, boolean exact) {

  /**
   * Begins the run that continues from this position. It fails if the run would write rows that the
   * table already has.
   */
  JobRun resume(Snapshot table, ExactlyOnceSink sink) {
    JobRun next = JobRun.begin(job, position);
    long committed = next.positionOfOthers(table);
    if (sink.allowsDuplicates()) {
      // The run starts after everything that was committed, so later restarts do not need the
      // option.
      return JobRun.begin(job, Math.max(position, committed));
    } else if (committed > position) {
      throw Refusals.endingTheJob(
          "The table at %s has rows that this job wrote after the point that it resumes from, so they would come twice. Resume from the job's newest checkpoint or savepoint, or set '%s' to true to accept them."
              .formatted(sink.location(), ConnectorOptions.ALLOW_DUPLICATES.key()));
    } else if (!exact) {
      throw Refusals.endingTheJob(
          "The job that writes to %s took no checkpoints, so Flink did not align its savepoint, and rows could come twice. Start the job anew, or set '%s' to true to accept them. To save such a job exactly, stop it with a savepoint."
              .formatted(sink.location(), ConnectorOptions.ALLOW_DUPLICATES.key()));
    }
    return next;
  }

  void write(DataOutput out) throws IOException {
    out.writeUTF(tableId);
    out.writeUTF(job);
    out.writeLong(position);
    out.writeBoolean(exact);
  }

  static SavedPosition read(DataInput in) throws IOException {
    return new SavedPosition(in.readUTF(), in.readUTF(), in.readLong(), in.readBoolean());
  }
}
