package io.carbyne.core.exec;

import io.carbyne.format.type.Kind;
import io.carbyne.format.type.Type;
import io.carbyne.format.vector.LongVector;
import io.carbyne.format.vector.Vector;
import java.util.Arrays;

/** Sums of floats or doubles, as doubles, in the order of the rows. */
final class RealSums extends Accumulator {
  private final boolean ofFloats;
  private final LongVector widened = new LongVector(Type.DOUBLE);
  private double[] sums = {};

  RealSums(Type input) {
    super(Type.DOUBLE);
    ofFloats = input.kind() == Kind.FLOAT;
  }

  @Override
  void grow(int groups) {
    super.grow(groups);
    sums = Arrays.copyOf(sums, groups);
  }

  @Override
  long retainedBytes() {
    return super.retainedBytes() + (long) Double.BYTES * sums.length;
  }

  @Override
  void add(Vector values, int[] groups, int groupCount) {
    super.add(values, groups, groupCount);
    LongVector doubles = eachAlone(values);
    long[] bits = doubles.values();
    boolean hasNulls = doubles.hasNulls();
    for (int row = 0, rows = doubles.size(); row < rows; row++) {
      sums[groups[row]] += Double.longBitsToDouble(hasNulls && doubles.isNull(row) ? 0 : bits[row]);
    }
  }

  @Override
  Vector toVector(long[] groupRows, int groups) {
    LongVector results = new LongVector(type);
    Arrays.stream(sums, 0, groups).forEach(results::appendDouble);
    return withNulls(results, groupRows);
  }

  @Override
  LongVector eachAlone(Vector values) {
    LongVector given = (LongVector) values;
    if (!ofFloats) {
      return given;
    }
    widened.clear();
    for (int row = 0; row < given.size(); row++) {
      widened.appendDouble(given.getFloat(row));
    }
    widened.markNullsOf(given);
    return widened;
  }
}
