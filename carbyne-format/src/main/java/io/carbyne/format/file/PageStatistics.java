package io.carbyne.format.file;

import io.carbyne.format.encoding.Bounds;
import io.carbyne.format.filter.Statistics;
import io.carbyne.format.type.Layout;
import io.carbyne.format.type.OrderKeys;
import io.carbyne.format.type.Value;
import io.carbyne.format.vector.FlatBytesVector;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Works out the statistics of a page that has at least one value. */
final class PageStatistics {
  static final int MAX_BOUND_BYTES = 64;

  private PageStatistics() {}

  static Statistics ofIntegers(int count, int nulls, Bounds bounds) {
    return ofLongs(count, nulls, Value.of(bounds.min()), Value.of(bounds.max()));
  }

  /** Null slots must already repeat one of the values. */
  static Statistics ofFloats(long[] bits, int count, int nulls, Layout layout) {
    long min = bits[0];
    long max = min;
    long minKey = OrderKeys.of(min, layout);
    long maxKey = minKey;
    for (int i = 1; i < count; i++) {
      long key = OrderKeys.of(bits[i], layout);
      if (key < minKey) {
        minKey = key;
        min = bits[i];
      } else if (key > maxKey) {
        maxKey = key;
        max = bits[i];
      }
    }
    return ofLongs(count, nulls, Value.ofStored(min, layout), Value.ofStored(max, layout));
  }

  private static Statistics ofLongs(int count, int nulls, Value min, Value max) {
    return new Statistics(count, nulls, (long) Long.BYTES * (count - nulls), min, true, max, true);
  }

  static Statistics ofBytes(FlatBytesVector values) {
    int min = -1;
    int max = -1;
    long minPrefix = 0;
    long maxPrefix = 0;
    for (int row = 0; row < values.size(); row++) {
      if (values.isNull(row)) {
        continue;
      }
      long prefix = values.orderPrefix(row);
      if (min < 0
          || prefix < minPrefix
          || (prefix == minPrefix && values.compare(row, values, min) < 0)) {
        min = row;
        minPrefix = prefix;
      }
      if (max < 0
          || prefix > maxPrefix
          || (prefix == maxPrefix && values.compare(row, values, max) > 0)) {
        max = row;
        maxPrefix = prefix;
      }
    }
    return ofBytes(values.size(), values.nullCount(), values.byteCount(), values, min, max);
  }

  static Statistics ofBytes(
      int count, int nulls, long plainBytes, FlatBytesVector values, int minRow, int maxRow) {
    boolean minExact = values.length(minRow) <= MAX_BOUND_BYTES;
    boolean maxExact = values.length(maxRow) <= MAX_BOUND_BYTES;
    byte[] max = shortened(values, maxRow);
    return new Statistics(
        count,
        nulls,
        plainBytes,
        Value.of(shortened(values, minRow)),
        minExact,
        maxExact ? Value.of(max) : roundedUp(max),
        maxExact);
  }

  private static byte[] shortened(FlatBytesVector values, int row) {
    int start = values.start(row);
    return Arrays.copyOfRange(
        values.data(), start, start + Math.min(values.length(row), MAX_BOUND_BYTES));
  }

  /**
   * Returns an upper bound of every value that starts with the prefix, or null if the prefix is all
   * 0xFF bytes.
   */
  private static @Nullable Value roundedUp(byte[] prefix) {
    for (int i = prefix.length - 1; i >= 0; i--) {
      if (prefix[i] != (byte) 0xFF) {
        prefix[i]++;
        return Value.of(Arrays.copyOf(prefix, i + 1));
      }
    }
    return null;
  }
}
