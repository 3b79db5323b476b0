package io.carbyne.sdk;

import io.carbyne.core.connect.InsertOperation;
import io.carbyne.core.connect.TableWriter;
import io.carbyne.core.connect.task.SortSpace;
import io.carbyne.format.type.Schema;
import io.carbyne.format.vector.Batch;
import java.util.List;

/** An insert with one task, which runs in the caller's thread. */
final class SegmentSink implements Sink {
  private final InsertOperation insert;

  private final SortMemory memory;
  private final SortSpace share;
  private final TableWriter files;

  SegmentSink(InsertOperation insert, SortMemory memory) {
    this.insert = insert;

    this.memory = memory;
    SortSpace taken = memory.take();
    this.share = taken;
    this.files = insert.handle().newWriter(() -> taken);
  }

  @Override
  public Schema schema() {
    return insert.handle().definition().schema();
  }

  @Override
  public void write(Batch batch) {
    if (!insert.isRepeat()) {
      files.write(batch);
    }
  }

  @Override
  public long commit() {
    long rows;
    try (files) {
      rows = insert.commit(List.of(files.finish())).rows();
    }
    // If the commit fails, abort() returns the memory instead.
    memory.giveBack(share);
    return rows;
  }

  @Override
  public void abort() {
    try {
      files.close();
    } finally {
      memory.giveBack(share);
      insert.abort();
    }
  }
}
