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
  private static final int USUAL_BOUND_BYTES = 64;

  /**
   * Where a page's values all begin alike, as URLs may, its bounds keep this much more, or they
   * would tell no pages apart.
   */
  private static final int BYTES_AFTER_PREFIX = 16;

  private static final int MAX_BOUND_BYTES = 256;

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
    int limit = boundBytes(values, minRow, maxRow);
    boolean minExact = values.length(minRow) <= limit;
    boolean maxExact = values.length(maxRow) <= limit;
    byte[] max = shortened(values, maxRow, limit);
    return new Statistics(
        count,
        nulls,
        plainBytes,
        Value.of(shortened(values, minRow, limit)),
        minExact,
        maxExact ? Value.of(max) : roundedUp(max),
        maxExact);
  }

  private static int boundBytes(FlatBytesVector values, int minRow, int maxRow) {
    byte[] min = shortened(values, minRow, MAX_BOUND_BYTES);
    int differs = Arrays.mismatch(min, shortened(values, maxRow, MAX_BOUND_BYTES));
    // Bounds that agree as far as the limit would be no better for being longer.
    int shared = differs >= 0 ? differs : min.length < MAX_BOUND_BYTES ? min.length : 0;
    return Math.min(MAX_BOUND_BYTES, Math.max(USUAL_BOUND_BYTES, shared + BYTES_AFTER_PREFIX));
  }

  private static byte[] shortened(FlatBytesVector values, int row, int limit) {
    int start = values.start(row);
    return Arrays.copyOfRange(values.data(), start, start + Math.min(values.length(row), limit));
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
