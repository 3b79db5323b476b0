package io.carbyne.load.text;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * Searches eight bytes at a time in a long, a technique known as SWAR (SIMD within a register). An
 * array must have {@link #SLACK} spare bytes after the last one searched.
 */
public final class Swar {
  public static final int SLACK = 16;
  static final long HIGH_BITS = 0x8080808080808080L;

  private static final long LOW_BITS = 0x0101010101010101L;
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private Swar() {}

  static long at(byte[] bytes, int offset) {
    return (long) LONGS.get(bytes, offset);
  }

  public static long repeat(int value) {
    return (value & 0xFF) * LOW_BITS;
  }

  /** Returns a word with the high bit set in each byte where the two words are equal. */
  static long matches(long word, long pattern) {
    long difference = word ^ pattern;
    return ~(((difference & ~HIGH_BITS) + ~HIGH_BITS) | difference) & HIGH_BITS;
  }

  /** Cheaper than {@link #matches}, but only the lowest bit that is set can be trusted. */
  static long firstMatch(long word, long pattern) {
    long difference = word ^ pattern;
    return (difference - LOW_BITS) & ~difference & HIGH_BITS;
  }
}
