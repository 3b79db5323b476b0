package io.carbyne.core.exec;

import io.carbyne.format.type.Type;
import io.carbyne.format.vector.LongVector;
import io.carbyne.format.vector.Vector;

/** Sums of longs. No addition is checked: a bound on all the sums is, once for each batch. */
final class LongSums extends Accumulator {
  private final SumTable sums = new SumTable();

  LongSums() {
    super(Type.BIGINT);
  }

  @Override
  boolean makeRoomFor(Vector values) {
    return sums.makeRoomFor((LongVector) values);
  }

  @Override
  void grow(int groups) {
    super.grow(groups);
    sums.grow(groups);
  }

  @Override
  long retainedBytes() {
    return super.retainedBytes() + (long) Long.BYTES * sums.totals().length;
  }

  @Override
  void add(Vector values, int[] groups, int groupCount) {
    super.add(values, groups, groupCount);
    sums.add((LongVector) values, groups, groupCount);
  }

  @Override
  Vector toVector(long[] groupRows, int groups) {
    return withNulls(copyOf(sums.totals(), groups), groupRows);
  }

  @Override
  Vector eachAlone(Vector values) {
    return values;
  }
}
