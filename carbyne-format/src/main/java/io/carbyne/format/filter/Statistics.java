package io.carbyne.format.filter;

import io.carbyne.format.type.Value;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * What is known of one field over some rows: a page, a blocklet, a file or a segment.
 *
 * @param valueCount the number of values, including nulls: one for each row or, inside a list, for
 *     each entry
 * @param plainBytes the values' size with no encoding, counting 8 for a fixed-width one
 * @param min no value is below it; null if there are no values or no bound
 * @param minExact whether {@code min} is one of the values
 * @param max no value is above it; null if there are no values or no bound
 * @param maxExact whether {@code max} is one of the values
 */
public record Statistics(
    long valueCount,
    long nullCount,
    long plainBytes,
    @Nullable Value min,
    boolean minExact,
    @Nullable Value max,
    boolean maxExact)
    implements Serializable {
  public static final Statistics EMPTY = allNull(0);

  public static Statistics allNull(long valueCount) {
    return new Statistics(valueCount, valueCount, 0, null, false, null, false);
  }

  /** The statistics of slots that all hold one value. */
  public static Statistics constant(long valueCount, Value value) {
    long width = value instanceof Value.Bytes bytes ? bytes.value().length : Long.BYTES;
    return new Statistics(valueCount, 0, valueCount * width, value, true, value, true);
  }

  /** Whether any slot is not null. */
  public boolean hasValues() {
    return nullCount < valueCount;
  }

  /** The statistics of these rows and the other's together. */
  public Statistics merge(Statistics other) {
    Statistics low = hasValues() ? this : other;
    Statistics high = low;
    if (hasValues() && other.hasValues()) {
      low = isOuter(min, minExact, other.min, -1) ? this : other;
      high = isOuter(max, maxExact, other.max, 1) ? this : other;
    }
    return new Statistics(
        valueCount + other.valueCount,
        nullCount + other.nullCount,
        plainBytes + other.plainBytes,
        low.min,
        low.minExact,
        high.max,
        high.maxExact);
  }

  private static boolean isOuter(
      @Nullable Value bound, boolean exact, @Nullable Value other, int outwards) {
    if (bound == null || other == null) {
      return bound == null;
    }
    int comparison = Integer.signum(bound.compareTo(other));
    return comparison == outwards || (comparison == 0 && exact);
  }
}
