package io.carbyne.format.encoding;

import io.carbyne.format.filter.Match;
import io.carbyne.format.kernel.Kernels;
import java.util.function.IntPredicate;

/** A condition on the longs that a stream holds. */
@FunctionalInterface
public interface LongMatcher {
  boolean test(long value);

  /** Whether none, some or all of the values within these bounds can pass. */
  default Match matchBetween(long min, long max) {
    return min != max ? Match.SOME : test(min) ? Match.ALL : Match.NONE;
  }

  /** Clears the bit of each failing value. Each word from {@code firstWord} on covers 64 values. */
  default void select(long[] values, long[] bits, int firstWord, int words) {
    for (int word = 0; word < words; word++) {
      long passed = 0;
      for (long left = bits[firstWord + word]; left != 0; left &= left - 1) {
        int bit = Long.numberOfTrailingZeros(left);
        passed |= (test(values[word * Long.SIZE + bit]) ? 1L : 0L) << bit;
      }
      bits[firstWord + word] = passed;
    }
  }

  /** A test of the codes into a dictionary of this size, from a test of its entries. */
  static LongMatcher ofCodes(int size, IntPredicate entryPasses) {
    boolean[] passes = new boolean[size];
    int[] changes = {size, size};
    int changeCount = 0;
    for (int code = 0; code < size; code++) {
      passes[code] = entryPasses.test(code);
      if (code > 0 && passes[code] != passes[code - 1] && changeCount++ < changes.length) {
        changes[changeCount - 1] = code;
      }
    }
    if (changeCount > changes.length) {
      return code -> passes[(int) code];
    }
    // Dictionaries are sorted, so a comparison or a prefix gives one run of codes.
    return changeCount == 0
        ? new Range(Long.MIN_VALUE, Long.MAX_VALUE, size == 0 || !passes[0])
        : new Range(changes[0], changes[1] - 1, passes[0]);
  }

  /**
   * Accepts the values from {@code low} to {@code high} inclusive or, if negated, all other values.
   * {@code low} must not exceed {@code high}.
   */
  record Range(long low, long high, boolean negated) implements LongMatcher {
    @Override
    public boolean test(long value) {
      return (value >= low && value <= high) != negated;
    }

    @Override
    public Match matchBetween(long min, long max) {
      if (max < low || min > high) {
        return negated ? Match.ALL : Match.NONE;
      }
      if (min >= low && max <= high) {
        return negated ? Match.NONE : Match.ALL;
      }
      return Match.SOME;
    }

    @Override
    public void select(long[] values, long[] bits, int firstWord, int words) {
      Kernels.fastest().selectRange(values, low, high, negated, bits, firstWord, words);
    }
  }
}
