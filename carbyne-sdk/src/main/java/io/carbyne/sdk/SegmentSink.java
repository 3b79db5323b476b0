package io.carbyne.sdk;

import io.carbyne.core.sort.SortSpace;
import io.carbyne.core.txn.Load;
import io.carbyne.core.write.TaskWriter;
import io.carbyne.format.type.Schema;
import io.carbyne.format.vector.Batch;
import java.util.List;

/** A load with one task, which runs in the caller's thread. */
final class SegmentSink implements Sink {
  private final Load load;
  private final String operation;
  private final SortMemory memory;
  private final SortSpace share;
  private final TaskWriter files;

  SegmentSink(Load load, String operation, SortMemory memory) {
    this.load = load;
    this.operation = operation;
    this.memory = memory;
    this.share = memory.take();
    this.files = load.plan().newWriter(share);
  }

  @Override
  public Schema schema() {
    return load.plan().definition().schema();
  }

  @Override
  public void write(Batch batch) {
    if (!load.isRepeat()) {
      files.write(batch);
    }
  }

  @Override
  public long commit() {
    long rows;
    try (files) {
      rows = load.commit(operation, List.of(files.finish())).rows();
    }
    // After a failure, it is the abort that gives it back.
    memory.giveBack(share);
    return rows;
  }

  @Override
  public void abort() {
    try {
      files.close();
    } finally {
      memory.giveBack(share);
      load.abort();
    }
  }
}
