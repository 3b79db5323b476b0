package io.carbyne.load.text;

import java.util.Arrays;

/** Searches for any of up to four byte values, testing eight bytes at a time. */
public final class ByteFinder {
  /** Stands for a mark that is not in use. No byte equals it. */
  public static final int NONE = 256;

  private final long first;
  private final long second;
  private final long third;
  private final long fourth;

  /** Each mark is a byte to search for, or {@link #NONE}. At least one must be a byte. */
  public ByteFinder(int... marks) {
    long[] patterns = Arrays.stream(marks).filter(m -> m != NONE).mapToLong(Swar::repeat).toArray();
    first = patterns[0];
    second = patterns[1 % patterns.length];
    third = patterns[2 % patterns.length];
    fourth = patterns[3 % patterns.length];
  }

  /** Returns the position of the next mark, or {@code to} if there is none. */
  public int next(byte[] bytes, int from, int to) {
    for (int at = from; at < to; at += Long.BYTES) {
      long found = matches(Swar.at(bytes, at));
      if (found != 0) {
        return Math.min(to, at + Long.numberOfTrailingZeros(found) / Byte.SIZE);
      }
    }
    return to;
  }

  /** Returns the position of the next mark. There is no bounds check, so a mark must follow. */
  public int next(byte[] bytes, int from) {
    int at = from;
    long found = matches(Swar.at(bytes, at));
    while (found == 0) {
      at += Long.BYTES;
      found = matches(Swar.at(bytes, at));
    }
    return at + (Long.numberOfTrailingZeros(found) >>> 3);
  }

  private long matches(long word) {
    return Swar.firstMatch(word, first)
        | Swar.firstMatch(word, second)
        | Swar.firstMatch(word, third)
        | Swar.firstMatch(word, fourth);
  }
}
