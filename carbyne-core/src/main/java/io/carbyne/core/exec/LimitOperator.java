package io.carbyne.core.exec;

import io.carbyne.format.vector.Batch;

/** Hands on the rows from one place in its input to before another. */
public final class LimitOperator implements Operator {
  private final long start;
  private final long end;
  private final Operator next;
  private long seen;

  public LimitOperator(long start, long end, Operator next) {
    this.start = start;
    this.end = end;
    this.next = next;
  }

  @Override
  public void add(Batch batch) {
    long from = Math.max(0, start - seen);
    long to = Math.min(batch.rowCount(), end - seen);
    seen += batch.rowCount();
    if (from < to) {
      next.add(
          to - from == batch.rowCount() ? batch : RowBuffer.slice(batch, (int) from, (int) to));
    }
  }

  @Override
  public void finish() {
    next.finish();
  }
}
