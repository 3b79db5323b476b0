package io.carbyne.core.sort;

import io.carbyne.format.type.Schema;
import io.carbyne.format.vector.Batch;
import io.carbyne.format.vector.Vector;
import java.util.List;
import java.util.function.Consumer;

/** Rows held in memory, to be given back in order. */
final class SortBuffer {
  static final long BATCH_BYTES = 1 << 20;
  private static final int BATCH_ROWS = 8192;

  private final RowOrder order;
  private List<Vector> columns;
  private List<Vector> output;
  private int rowCount;

  SortBuffer(Schema schema, RowOrder order) {
    this.order = order;
    this.columns = Batch.newColumns(schema);
    this.output = Batch.newColumns(schema);
  }

  void add(Batch batch, int from, int to) {
    for (int i = 0; i < columns.size(); i++) {
      columns.get(i).appendRange(batch.column(i), from, to);
    }
    rowCount += to - from;
  }

  /** The rows' size, with what sorting them will take. Vectors may hold half as much again. */
  long sizeInBytes() {
    return new Batch(columns, rowCount).sizeInBytes(0, rowCount)
        + (long) RadixSort.BYTES_PER_ROW * rowCount;
  }

  /** Emits the rows in order, and retains at most this much memory for the next ones. */
  void drain(Consumer<Batch> consumer, long keptBytes) {
    Batch all = new Batch(columns, rowCount);
    int[] rows = RadixSort.sort(all, order);
    long rowBytes = all.sizeInBytes(0, rowCount) / Math.max(1, rowCount) + 1;
    int step = (int) Math.max(1, Math.min(BATCH_ROWS, BATCH_BYTES / rowBytes));
    for (int from = 0; from < rows.length; from += step) {
      int to = Math.min(rows.length, from + step);
      for (int i = 0; i < columns.size(); i++) {
        output.get(i).appendRows(columns.get(i), rows, from, to);
      }
      consumer.accept(new Batch(output, to - from));
      output = Batch.recycle(output, 8 * BATCH_BYTES);
    }
    columns = Batch.recycle(columns, keptBytes);
    rowCount = 0;
  }
}
