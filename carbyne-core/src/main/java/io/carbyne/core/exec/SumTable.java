package io.carbyne.core.exec;

import io.carbyne.core.expr.Digits;
import io.carbyne.format.vector.LongVector;
import java.util.Arrays;

/** A long for each group, and a bound on them that says when adding a batch cannot overflow. */
final class SumTable {
  private static final double SAFE = 0x1.fp62;

  private long[] totals = {};
  private double reach;

  long[] totals() {
    return totals;
  }

  void grow(int groups) {
    totals = Arrays.copyOf(totals, groups);
  }

  void clear() {
    Arrays.fill(totals, 0);
    reach = 0;
  }

  boolean makeRoomFor(LongVector values) {
    double more = Digits.maxMagnitude(values) * values.size();
    if (reach + more > SAFE) {
      // The running bound has every row go to one group, and none cancel another.
      reach = Arrays.stream(totals).mapToDouble(total -> Math.abs((double) total)).max().orElse(0);
      more = 0;
      for (int row = 0; row < values.size(); row++) {
        more += values.isNull(row) ? 0 : Math.abs((double) values.get(row));
      }
      if (reach + more > SAFE) {
        return false;
      }
    }
    reach += more;
    return true;
  }

  void add(LongVector vector, int[] groups, int groupCount) {
    long[] values = vector.values();
    long[] sums = totals;
    int rows = vector.size();
    if (vector.hasNulls()) {
      for (int row = 0; row < rows; row++) {
        sums[groups[row]] += values[row] & (vector.isNull(row) ? 0 : -1);
      }
    } else if (groupCount == 1) {
      long sum = 0;
      for (int row = 0; row < rows; row++) {
        sum += values[row];
      }
      sums[0] += sum;
    } else {
      for (int row = 0; row < rows; row++) {
        sums[groups[row]] += values[row];
      }
    }
  }
}
