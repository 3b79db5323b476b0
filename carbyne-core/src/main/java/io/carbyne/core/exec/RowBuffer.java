package io.carbyne.core.exec;

import io.carbyne.core.expr.Expr;
import io.carbyne.format.vector.Batch;
import io.carbyne.format.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Keeps copies of rows, up to a limit on their bytes. As an operator, it ends a pipeline. */
public final class RowBuffer implements Operator {
  /** This many rows of a few columns stay in the processor's cache. */
  static final int BATCH_ROWS = 4096;

  private final List<Vector> columns;
  private final long maxBytes;
  private int rowCount;

  public RowBuffer(List<Expr.Column> columns, long maxBytes) {
    this.columns = columns.stream().map(column -> Vector.of(column.type())).toList();
    // A vector holds no more than 2 GB.
    this.maxBytes = Math.min(maxBytes, 1L << 30);
  }

  /** Hands on a large batch in small ones. */
  static void inSlices(Batch batch, Consumer<Batch> consumer) {
    if (batch.rowCount() <= BATCH_ROWS) {
      consumer.accept(batch);
      return;
    }
    for (int from = 0; from < batch.rowCount(); from += BATCH_ROWS) {
      consumer.accept(slice(batch, from, Math.min(batch.rowCount(), from + BATCH_ROWS)));
    }
  }

  /** A copy of some of a batch's rows. */
  public static Batch slice(Batch batch, int from, int to) {
    List<Vector> copies = new ArrayList<>();
    for (Vector column : batch.columns()) {
      Vector copy = Vector.of(column.type());
      copy.appendRange(column, from, to);
      copies.add(copy);
    }
    return new Batch(copies, to - from);
  }

  @Override
  public void add(Batch batch) {
    for (int i = 0; i < columns.size(); i++) {
      columns.get(i).appendRange(batch.column(i), 0, batch.rowCount());
    }
    grewBy(batch.rowCount());
  }

  /** Adds the batch's rows {@code rows[from]} to {@code rows[to - 1]}, in that order. */
  void add(Batch batch, int[] rows, int from, int to) {
    for (int i = 0; i < columns.size(); i++) {
      columns.get(i).appendRows(batch.column(i), rows, from, to);
    }
    grewBy(to - from);
  }

  private void grewBy(int rows) {
    rowCount += rows;
    if (rows().sizeInBytes(0, rowCount) > maxBytes) {
      throw new GiveUpException("the rows take too much memory");
    }
  }

  @Override
  public void finish() {}

  public Batch rows() {
    return new Batch(columns, rowCount);
  }
}
