package io.carbyne.core.exec;

import io.carbyne.format.vector.LongVector;
import java.util.Arrays;

/**
 * Remembers the groups of keys that lie within a small range in each column, in an array that the
 * packed keys index. The ranges follow the data; forgetting is always safe.
 */
final class KeyWindow {
  private static final int MAX_BITS = 20;

  /**
   * Moving the window clears it, which may cost this many slots for each row since the last move.
   */
  private static final int SLOTS_PER_ROW = 16;

  private final long[] bases;

  /** The bits of each key's offset from its base. One more stands for null, where it has any. */
  private final int[] widths;

  private final boolean[] nullable;
  private int[] groupPlusOne = {};
  private long rowsSinceMove;

  KeyWindow(int keys) {
    bases = new long[keys];
    widths = new int[keys];
    nullable = new boolean[keys];
  }

  /** Fills in each row's group, unless the keys lie too far apart. */
  boolean number(LongVector[] columns, int rows, WordTable table, int[] groups) {
    rowsSinceMove += rows;
    if (!pack(columns, rows, groups) && !(move(columns, rows) && pack(columns, rows, groups))) {
      return false;
    }
    int[] known = groupPlusOne;
    for (int row = 0; row < rows; row++) {
      int found = known[groups[row]];
      if (found == 0) {
        found = table.number(columns, row) + 1;
        known[groups[row]] = found;
      }
      groups[row] = found - 1;
    }
    return true;
  }

  private boolean pack(LongVector[] columns, int rows, int[] slots) {
    if (groupPlusOne.length == 0) {
      return false;
    }
    Arrays.fill(slots, 0, rows, 0);
    int stride = 1;
    for (int key = 0; key < columns.length; key++) {
      LongVector column = columns[key];
      if (column.hasNulls() && !nullable[key]) {
        return false;
      }
      long offsets =
          column.hasNulls()
              ? packWithNulls(column, key, stride, slots, rows)
              : pack(column.values(), bases[key], stride, slots, rows);
      if (offsets >>> widths[key] != 0) {
        return false;
      }
      stride <<= widths[key] + (nullable[key] ? 1 : 0);
    }
    return true;
  }

  /** Adds a key to the slots, and returns the bits that any offset has. */
  private static long pack(long[] values, long base, int stride, int[] slots, int rows) {
    long offsets = 0;
    for (int row = 0; row < rows; row++) {
      long offset = values[row] - base;
      offsets |= offset;
      slots[row] += (int) offset * stride;
    }
    return offsets;
  }

  private long packWithNulls(LongVector column, int key, int stride, int[] slots, int rows) {
    long offsets = 0;
    for (int row = 0; row < rows; row++) {
      boolean isNull = column.isNull(row);
      long offset = isNull ? 0 : column.get(row) - bases[key];
      offsets |= offset;
      slots[row] += (isNull ? 1 << widths[key] : (int) offset) * stride;
    }
    return offsets;
  }

  /** Centres the window on a batch's keys, if that is worth the clearing. */
  private boolean move(LongVector[] columns, int rows) {
    long[] newBases = new long[columns.length];
    int[] newWidths = new int[columns.length];
    int bits = 0;
    for (int key = 0; key < columns.length && bits <= MAX_BITS; key++) {
      long min = Long.MAX_VALUE;
      long max = Long.MIN_VALUE;
      for (int row = 0; row < rows; row++) {
        if (!columns[key].isNull(row)) {
          min = Math.min(min, columns[key].get(row));
          max = Math.max(max, columns[key].get(row));
        }
      }
      long spread = min > max ? 0 : max - min;
      newWidths[key] = Long.SIZE - Long.numberOfLeadingZeros(spread);
      newBases[key] = min - ((1L << newWidths[key]) - 1 - spread) / 2;
      bits += newWidths[key] + (nullable[key] || columns[key].hasNulls() ? 1 : 0);
    }
    if (bits > MAX_BITS || 1 << bits > rowsSinceMove * SLOTS_PER_ROW) {
      return false;
    }
    for (int key = 0; key < columns.length; key++) {
      bases[key] = newBases[key];
      widths[key] = newWidths[key];
      nullable[key] |= columns[key].hasNulls();
    }
    if (groupPlusOne.length < 1 << bits) {
      groupPlusOne = new int[1 << bits];
    } else {
      Arrays.fill(groupPlusOne, 0, 1 << bits, 0);
    }
    rowsSinceMove = 0;
    return true;
  }
}
