package io.carbyne.core.connect;

import io.carbyne.core.meta.Snapshot;
import io.carbyne.core.stream.MicroBatch;
import java.util.List;

/** One batch of a stream. Its commit is idempotent: each epoch is committed only once. */
public final class MicroBatchOperation {
  private final MicroBatch batch;

  MicroBatchOperation(MicroBatch batch) {
    this.batch = batch;
  }

  public WriteHandle handle() {
    return new WriteHandle(batch.plan());
  }

  /** Adds the files to the open streaming segment, and returns the table as it then is. */
  public Snapshot commit(List<CommitMessage> messages) {
    return batch.commit(CommitMessage.filesOf(messages));
  }
}
