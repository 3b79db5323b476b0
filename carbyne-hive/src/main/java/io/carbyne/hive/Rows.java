package io.carbyne.hive;

import io.carbyne.format.vector.Batch;
import io.carbyne.format.vector.BatchReader;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.mapred.RecordReader;
import org.jspecify.annotations.Nullable;

/** Returns a split's batches to Hive, as single rows or as Hive's own batches. */
final class Rows implements RecordReader<NullWritable, Writable> {
  /** The form in which Hive receives rows: one at a time, or vectorized. */
  interface Form {
    Writable create();

    /** Copies one or more rows, starting at {@code from}, and returns how many. */
    int fill(Writable into, Batch batch, int from);
  }

  private final BatchReader batches;
  private final Form form;
  private @Nullable Batch batch;
  private int next;
  private long given;
  private boolean ended;

  Rows(BatchReader batches, Form form) {
    this.batches = batches;
    this.form = form;
  }

  @Override
  public boolean next(NullWritable key, Writable into) {
    if (batch == null || next == batch.rowCount()) {
      batch = ended ? null : batches.next();
      next = 0;
    }
    if (batch == null) {
      ended = true;
      return false;
    }
    int count = form.fill(into, batch, next);
    next += count;
    given += count;
    return true;
  }

  @Override
  public NullWritable createKey() {
    return NullWritable.get();
  }

  @Override
  public Writable createValue() {
    return form.create();
  }

  @Override
  public long getPos() {
    return given;
  }

  @Override
  public float getProgress() {
    return ended ? 1 : 0;
  }

  @Override
  public void close() {
    batches.close();
  }
}
