package io.carbyne.core.exec;

import io.carbyne.core.expr.Expr;
import io.carbyne.core.expr.SortKey;
import io.carbyne.core.sort.RowOrder;
import io.carbyne.format.vector.Batch;
import io.carbyne.format.vector.Vector;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Sorts its input in memory, and hands on the first rows. It holds about twice as many as are
 * wanted, and passes over any row that sorts behind the last of the best so far.
 */
public final class SortOperator implements Operator {
  private final List<Expr.Column> columns;
  private final List<SortKey> order;
  private final int[] keyPositions;
  private final long wanted;
  private final long maxBytes;
  private final Operator next;
  private RowBuffer held;

  /** Whether the first of the held rows are the wanted number, in order. */
  private boolean trimmed;

  public SortOperator(
      List<Expr.Column> columns, List<SortKey> order, long wanted, long maxBytes, Operator next) {
    List<Integer> slots = columns.stream().map(Expr.Column::slot).toList();
    this.columns = columns;
    this.order = order;
    this.keyPositions =
        order.stream().mapToInt(key -> slots.indexOf(key.column().slot())).toArray();
    this.wanted = wanted;
    this.maxBytes = maxBytes;
    this.next = next;
    this.held = new RowBuffer(columns, maxBytes);
  }

  @Override
  public void add(Batch batch) {
    if (wanted == 0) {
      return;
    }
    Batch best = held.rows();
    int[] rows =
        IntStream.range(0, batch.rowCount())
            .filter(row -> !trimmed || compare(batch, row, best, (int) wanted - 1) < 0)
            .toArray();
    held.add(batch, rows, 0, rows.length);
    if (held.rows().rowCount() / 2 > wanted) {
      trim();
      trimmed = true;
    }
  }

  private void trim() {
    Batch all = held.rows();
    int[] first =
        IntStream.range(0, all.rowCount())
            .boxed()
            .sorted((one, other) -> compare(all, one, all, other))
            .limit(wanted)
            .mapToInt(Integer::intValue)
            .toArray();
    held = new RowBuffer(columns, maxBytes);
    held.add(all, first, 0, first.length);
  }

  private int compare(Batch left, int leftRow, Batch right, int rightRow) {
    for (int i = 0; i < keyPositions.length; i++) {
      Vector one = left.column(keyPositions[i]);
      Vector other = right.column(keyPositions[i]);
      int ascending = RowOrder.compare(one, leftRow, other, rightRow);
      if (ascending != 0) {
        boolean reversed =
            (one.isNull(leftRow) || other.isNull(rightRow))
                ? !order.get(i).nullsFirst()
                : order.get(i).descending();
        return reversed ? -Integer.signum(ascending) : ascending;
      }
    }
    return 0;
  }

  @Override
  public void finish() {
    trim();
    if (held.rows().rowCount() > 0) {
      RowBuffer.inSlices(held.rows(), next::add);
    }
    next.finish();
  }
}
