package io.carbyne.format.file;

import io.carbyne.format.encoding.LongMatcher;
import io.carbyne.format.filter.Match;
import java.util.Arrays;

/** IN or NOT IN on longs. A bitmap rejects most other values before the binary search. */
final class LongSetMatcher implements LongMatcher {
  private static final int MIN_TABLE_BITS = 16;
  private static final int MAX_TABLE_BITS = 27;
  private static final int SPARE_BITS = 7;

  private final long[] members;
  private final boolean negated;
  private final long min;
  private final long max;
  private final long[] table;

  /** Whether every value between the bounds has its own bit, so that no search is needed. */
  private final boolean exact;

  /** The members are sorted and distinct, and there is at least one. */
  LongSetMatcher(long[] members, boolean negated) {
    this.members = members;
    this.negated = negated;
    this.min = members[0];
    this.max = members[members.length - 1];
    int wanted = Integer.SIZE - Integer.numberOfLeadingZeros(members.length) + SPARE_BITS;
    int tableBits = Math.max(MIN_TABLE_BITS, Math.min(MAX_TABLE_BITS, wanted));
    this.exact = (max - min) >>> tableBits == 0;
    this.table = new long[1 << (tableBits - 6)];
    for (long member : members) {
      long bit = bitOf(member);
      table[(int) (bit >>> 6) & (table.length - 1)] |= 1L << bit;
    }
  }

  private long bitOf(long value) {
    return exact ? value - min : ((value ^ (value >>> 32)) * 0x9E3779B97F4A7C15L) >>> 32;
  }

  @Override
  public boolean test(long value) {
    long bit = bitOf(value);
    boolean member =
        (table[(int) (bit >>> 6) & (table.length - 1)] >>> bit & 1) != 0
            && (exact ? value >= min && value <= max : Arrays.binarySearch(members, value) >= 0);
    return member != negated;
  }

  @Override
  public Match matchBetween(long low, long high) {
    if (high < min || low > max) {
      return negated ? Match.ALL : Match.NONE;
    }
    return LongMatcher.super.matchBetween(low, high);
  }
}
