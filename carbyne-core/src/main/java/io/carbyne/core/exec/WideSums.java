package io.carbyne.core.exec;

import io.carbyne.core.expr.Digits;
import io.carbyne.format.type.Type;
import io.carbyne.format.type.WideDecimals;
import io.carbyne.format.vector.BytesVector;
import io.carbyne.format.vector.FlatBytesVector;
import io.carbyne.format.vector.LongVector;
import io.carbyne.format.vector.Vector;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Sums of wide decimals, in 128 bits. Small values are first added up in longs. */
final class WideSums extends Accumulator {
  /** A little below the 38 digits that a result may have. */
  private static final double SAFE = 0.99e38;

  private final SumTable recent = new SumTable();
  private final LongVector narrowed;
  private final FlatBytesVector widened;
  private long[] highs = {};
  private long[] lows = {};
  private double reach;

  /** The batch for which room was made, if it is to be added as longs. */
  private @Nullable LongVector small;

  WideSums(Type type) {
    super(type);
    narrowed = new LongVector(type);
    widened = new FlatBytesVector(type);
  }

  @Override
  boolean makeRoomFor(Vector values) {
    LongVector longs = Digits.asLongs(values, narrowed);
    double more = longs == null ? sumOfSizes((BytesVector) values) : 0x1p63 * values.size();
    if (reach + more > SAFE) {
      return false;
    }
    reach += more;
    small = longs != null && recent.makeRoomFor(longs) ? longs : null;
    if (longs != null && small == null) {
      settle();
    }
    return true;
  }

  private static double sumOfSizes(BytesVector values) {
    double sum = 0;
    for (int row = 0; row < values.size(); row++) {
      sum +=
          values.isNull(row)
              ? 0
              : Math.abs((double) WideDecimals.high(values.data(), values.start(row))) + 1;
    }
    return sum * 0x1p64;
  }

  @Override
  void grow(int groups) {
    super.grow(groups);
    recent.grow(groups);
    highs = Arrays.copyOf(highs, groups);
    lows = Arrays.copyOf(lows, groups);
  }

  @Override
  long retainedBytes() {
    return super.retainedBytes() + 3L * Long.BYTES * highs.length;
  }

  @Override
  void add(Vector values, int[] groups, int groupCount) {
    super.add(values, groups, groupCount);
    if (small != null) {
      recent.add(small, groups, groupCount);
      return;
    }
    BytesVector wide = (BytesVector) eachAlone(values);
    for (int row = 0; row < wide.size(); row++) {
      if (!wide.isNull(row)) {
        int at = wide.start(row);
        addTo(groups[row], WideDecimals.high(wide.data(), at), WideDecimals.low(wide.data(), at));
      }
    }
  }

  private void addTo(int group, long high, long low) {
    long before = lows[group];
    long after = before + low;
    lows[group] = after;
    highs[group] += high + (((before & low) | ((before | low) & ~after)) >>> 63);
  }

  private void settle() {
    long[] totals = recent.totals();
    for (int group = 0; group < totals.length; group++) {
      addTo(group, totals[group] >> 63, totals[group]);
    }
    recent.clear();
  }

  @Override
  Vector toVector(long[] groupRows, int groups) {
    settle();
    FlatBytesVector sums = new FlatBytesVector(type);
    for (int group = 0; group < groups; group++) {
      Digits.appendWide(sums, highs[group], lows[group]);
    }
    return withNulls(sums, groupRows);
  }

  @Override
  Vector eachAlone(Vector values) {
    return Digits.inLayout(values, widened);
  }
}
