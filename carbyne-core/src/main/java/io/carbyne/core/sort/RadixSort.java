package io.carbyne.core.sort;

import io.carbyne.format.type.Layout;
import io.carbyne.format.type.OrderKeys;
import io.carbyne.format.vector.Batch;
import io.carbyne.format.vector.BytesVector;
import io.carbyne.format.vector.FlatBytesVector;
import io.carbyne.format.vector.LongVector;
import io.carbyne.format.vector.Vector;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Finds the order of some rows. It sorts by one long at a time: a fixed-width value, or seven bytes
 * of a string. Only rows that tie go on to the next. Equal rows keep their order.
 */
final class RadixSort {
  /** Each row needs two keys and two positions. */
  static final int BYTES_PER_ROW = 24;

  private static final int MAX_ROWS_FOR_INSERTION_SORT = 12;
  private static final int MAX_DIGIT_BITS = 12;
  private static final int BYTES_PER_KEY = 7;

  /**
   * A range of rows that are equal on all keys before {@code key}, and on the first {@code offset}
   * bytes of that key.
   */
  private record Tie(int from, int to, int key, int offset) {}

  private final List<Vector> columns;
  private final RowOrder order;
  private final int[] rows;
  private final int[] spareRows;
  private final long[] keys;
  private final long[] spareKeys;
  private final int[] starts = new int[(1 << MAX_DIGIT_BITS) + 1];
  private final Deque<Tie> ties = new ArrayDeque<>();

  private RadixSort(Batch batch, RowOrder order) {
    this.columns = batch.columns();
    this.order = order;
    this.rows = IntStream.range(0, batch.rowCount()).toArray();
    this.spareRows = new int[rows.length];
    this.keys = new long[rows.length];
    this.spareKeys = new long[rows.length];
  }

  /** The batch's rows in order. Its strings must be flat. */
  static int[] sort(Batch batch, RowOrder order) {
    RadixSort sort = new RadixSort(batch, order);
    sort.addTie(0, batch.rowCount(), 0, 0);
    while (!sort.ties.isEmpty()) {
      sort.breakTie(sort.ties.pop());
    }
    return sort.rows;
  }

  private void addTie(int from, int to, int key, int offset) {
    if (key == order.columns().size()) {
      return;
    }
    if (to - from > MAX_ROWS_FOR_INSERTION_SORT) {
      ties.push(new Tie(from, to, key, offset));
      return;
    }
    for (int i = from + 1; i < to; i++) {
      int row = rows[i];
      int at = i;
      for (; at > from && order.compareFrom(key, columns, rows[at - 1], columns, row) > 0; at--) {
        rows[at] = rows[at - 1];
      }
      rows[at] = row;
    }
  }

  private void breakTie(Tie tie) {
    Vector column = columns.get(order.columns().get(tie.key));
    int from = column.hasNulls() && tie.offset == 0 ? moveNullsFirst(column, tie) : tie.from;
    if (column instanceof FlatBytesVector bytes) {
      for (int i = from; i < tie.to; i++) {
        keys[i] = keyOf(bytes, rows[i], tie.offset);
      }
    } else {
      long[] values = ((LongVector) column).values();
      Layout layout = column.type().layout();
      for (int i = from; i < tie.to; i++) {
        keys[i] =
            layout == Layout.INTEGRAL ? values[rows[i]] : OrderKeys.of(values[rows[i]], layout);
      }
    }
    sortByKeys(from, tie.to);
    for (int start = from, end = from; start < tie.to; start = end) {
      while (end < tie.to && keys[end] == keys[start]) {
        end++;
      }
      if (end - start > 1) {
        boolean goesOn = column instanceof BytesVector && (keys[start] & 0xFF) > BYTES_PER_KEY;
        addTie(start, end, goesOn ? tie.key : tie.key + 1, goesOn ? tie.offset + BYTES_PER_KEY : 0);
      }
    }
  }

  /** Seven bytes, then how many are left, so that a string sorts before those that extend it. */
  private static long keyOf(FlatBytesVector values, int row, int offset) {
    int left = Math.min(values.length(row) - offset, BYTES_PER_KEY + 1);
    return (values.orderPrefix(row, offset) & ~0xFFL) | left;
  }

  /** Returns where the nulls end. */
  private int moveNullsFirst(Vector column, Tie tie) {
    int nullsEnd = tie.from;
    int others = 0;
    for (int i = tie.from; i < tie.to; i++) {
      if (column.isNull(rows[i])) {
        rows[nullsEnd++] = rows[i];
      } else {
        spareRows[others++] = rows[i];
      }
    }
    System.arraycopy(spareRows, 0, rows, nullsEnd, others);
    addTie(tie.from, nullsEnd, tie.key + 1, 0);
    return nullsEnd;
  }

  private void sortByKeys(int from, int to) {
    long min = Long.MAX_VALUE;
    boolean sorted = true;
    for (int i = from; i < to; i++) {
      min = Math.min(min, keys[i]);
      sorted &= i == from || keys[i - 1] <= keys[i];
    }
    long varying = 0;
    for (int i = from; !sorted && i < to; i++) {
      varying |= keys[i] - min;
    }
    int digitBits =
        Math.min(MAX_DIGIT_BITS, Integer.SIZE - Integer.numberOfLeadingZeros(to - from));
    while (varying != 0) {
      int shift = Long.numberOfTrailingZeros(varying);
      int mask = (1 << digitBits) - 1;
      distribute(from, to, min, shift, mask);
      varying &= ~((long) mask << shift);
    }
  }

  private void distribute(int from, int to, long min, int shift, int mask) {
    Arrays.fill(starts, 0, mask + 2, 0);
    for (int i = from; i < to; i++) {
      starts[((int) ((keys[i] - min) >>> shift) & mask) + 1]++;
    }
    for (int digit = 0; digit < mask; digit++) {
      starts[digit + 1] += starts[digit];
    }
    for (int i = from; i < to; i++) {
      int at = starts[(int) ((keys[i] - min) >>> shift) & mask]++;
      spareKeys[at] = keys[i];
      spareRows[at] = rows[i];
    }
    System.arraycopy(spareKeys, 0, keys, from, to - from);
    System.arraycopy(spareRows, 0, rows, from, to - from);
  }
}
