package io.carbyne.core.exec;

import io.carbyne.format.type.Type;
import io.carbyne.format.vector.LongVector;
import java.util.Arrays;

/** Numbers tuples of longs. An entry is its words, with 0 for a null, and a mask of the nulls. */
final class WordTable extends HashSlots {
  private final int keys;
  private final int width;
  private long[] entries = {};

  // The rows under way, in the form of entries.
  private long[] tuples;
  private long[] hashes = {};

  WordTable(int keys) {
    this.keys = keys;
    this.width = keys + 1;
    this.tuples = new long[width];
  }

  void number(LongVector[] columns, int rows, int[] numbers) {
    if (hashes.length < rows) {
      hashes = new long[rows];
      tuples = new long[rows * width];
    }
    for (int row = 0; row < rows; row++) {
      hashes[row] = take(columns, row, row * width);
    }
    touch(hashes, rows);
    for (int row = 0; row < rows; row++) {
      numbers[row] = find(hashes[row], row);
    }
  }

  int number(LongVector[] columns, int row) {
    return find(take(columns, row, 0), 0);
  }

  /** Copies a row among the tuples, and returns its hash. */
  private long take(LongVector[] columns, int row, int at) {
    long nulls = 0;
    long hash = 0;
    for (int key = 0; key < keys; key++) {
      boolean isNull = columns[key].isNull(row);
      long word = isNull ? 0 : columns[key].get(row);
      nulls |= isNull ? 1L << key : 0;
      tuples[at + key] = word;
      hash = mix(hash, word);
    }
    tuples[at + keys] = nulls;
    return hash + nulls * GOLDEN_RATIO;
  }

  @Override
  boolean holds(int entry, int row) {
    long difference = 0;
    for (int i = 0; i < width; i++) {
      difference |= entries[entry * width + i] ^ tuples[row * width + i];
    }
    return difference == 0;
  }

  @Override
  void append(int row) {
    int at = size() * width;
    if (at == entries.length) {
      entries = Arrays.copyOf(entries, Math.max(16 * width, at * 2));
    }
    for (int i = 0; i < width; i++) {
      entries[at + i] = tuples[row * width + i];
    }
  }

  @Override
  long retainedBytes() {
    return super.retainedBytes() + (long) Long.BYTES * entries.length;
  }

  /** One key of every entry. */
  LongVector column(int key, Type type) {
    LongVector column = new LongVector(type);
    long[] values = column.extend(size());
    for (int entry = 0; entry < size(); entry++) {
      values[entry] = entries[entry * width + key];
      if ((entries[entry * width + keys] >>> key & 1) != 0) {
        column.markNull(entry);
      }
    }
    return column;
  }
}
