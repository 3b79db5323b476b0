package io.carbyne.format.filter;

import io.carbyne.format.storage.Checksums;
import java.io.Serializable;
import java.util.Arrays;
import java.util.LongSummaryStatistics;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The keys of one side of a join, as bits. Close keys each have a bit of their own. Others share
 * bits by their hashes, so that about one in a hundred strangers passes too.
 */
public final class KeySet implements Serializable {
  private static final long serialVersionUID = 1;

  /** A range of up to this many values always has a bit for each. */
  private static final long SHORT_RANGE = 1 << 23;

  private static final long LONGEST_RANGE = 1 << 27;
  private static final int MAX_BITS_PER_KEY = 64;
  private static final int MIN_HASHED_BITS_PER_KEY = 12;

  private final long min;
  private final long max;
  private final boolean hashed;
  private final long[] words;

  /** A set that an engine may send to its tasks by its own means. */
  public interface Source extends Serializable {
    KeySet get();
  }

  /** Of one or more keys, in any order and with any repeats. A string is given as its hash. */
  public KeySet(long[] keys) {
    LongSummaryStatistics bounds = Arrays.stream(keys).summaryStatistics();
    min = bounds.getMin();
    max = bounds.getMax();
    long longest = Math.max(SHORT_RANGE, (long) MAX_BITS_PER_KEY * keys.length);
    hashed = Long.compareUnsigned(max - min, Math.min(LONGEST_RANGE, longest)) >= 0;
    if (hashed) {
      long least = 1 + (long) MIN_HASHED_BITS_PER_KEY * keys.length / Long.SIZE;
      words = new long[Math.toIntExact(2 * Long.highestOneBit(least))];
      for (long key : keys) {
        long hash = mix(key);
        words[wordOf(hash)] |= bitsOf(hash);
      }
    } else {
      words = new long[(int) ((max - min) >>> 6) + 1];
      for (long key : keys) {
        words[(int) ((key - min) >>> 6)] |= 1L << (key - min);
      }
    }
  }

  public static long hash(byte[] data, int start, int end) {
    return Checksums.of(data, start, end - start);
  }

  private static long mix(long key) {
    long mixed = (key ^ (key >>> 32)) * 0x9E3779B97F4A7C15L;
    return (mixed ^ (mixed >>> 32)) * 0xD6E8FEB86659FD93L;
  }

  private int wordOf(long hash) {
    return (int) (hash >>> 22) & (words.length - 1);
  }

  /** All in one word, so that a test touches memory once. */
  private static long bitsOf(long hash) {
    return 1L << (hash >>> 58) | 1L << (hash >>> 52) | 1L << (hash >>> 46);
  }

  public boolean mayHold(long key) {
    if (key < min || key > max) {
      return false;
    } else if (hashed) {
      long hash = mix(key);
      return (bitsOf(hash) & ~words[wordOf(hash)]) == 0;
    }
    return (words[(int) ((key - min) >>> 6)] >>> (key - min) & 1) != 0;
  }

  /** A bit for each of the 64 values from {@code at}: whether it {@link #mayHold} that one. */
  public long mayHoldEach(long[] values, int at) {
    long held = 0;
    if (hashed) {
      for (int i = 0; i < Long.SIZE; i++) {
        held |= (mayHold(values[at + i]) ? 1L : 0L) << i;
      }
      return held;
    }
    // With no branch, which scattered keys would make the processor guess wrong.
    for (int i = 0; i < Long.SIZE; i++) {
      long offset = values[at + i] - min;
      long inRange = ~((offset | (max - min - offset)) >> 63);
      held |= (words[(int) ((offset & inRange) >>> 6)] >>> offset & inRange & 1) << i;
    }
    return held;
  }

  /** What can be said of whole numbers that all lie within these bounds. */
  public Match matchBetween(long low, long high) {
    if (low == high) {
      return mayHold(low) ? Match.ALL : Match.NONE;
    } else if (high < min || low > max) {
      return Match.NONE;
    } else if (hashed) {
      return Match.SOME;
    }
    int last = (int) ((Math.min(high, max) - min) >>> 6);
    for (int word = (int) ((Math.max(low, min) - min) >>> 6); word <= last; word++) {
      if (words[word] != 0) {
        return Match.SOME;
      }
    }
    return Match.NONE;
  }

  public long bytes() {
    return (long) Long.BYTES * words.length;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof KeySet that
        && min == that.min
        && max == that.max
        && hashed == that.hashed
        && Arrays.equals(words, that.words);
  }

  @Override
  public int hashCode() {
    return Objects.hash(min, max, words.length);
  }
}
