package io.carbyne.format.type;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.math.BigInteger;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * Decimals of more than 18 digits, as 16 bytes: the unscaled value in big-endian two's complement
 * with the sign bit flipped. They then sort as unsigned bytes, so statistics, filters and sorting
 * treat them as they treat strings.
 */
public final class WideDecimals {
  public static final int BYTES = 16;

  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

  private WideDecimals() {}

  public static void write(long high, long low, byte[] into, int offset) {
    LONGS.set(into, offset, high ^ Long.MIN_VALUE);
    LONGS.set(into, offset + Long.BYTES, low);
  }

  public static byte[] toBytes(BigInteger unscaled) {
    byte[] bytes = new byte[BYTES];
    write(unscaled.shiftRight(Long.SIZE).longValueExact(), unscaled.longValue(), bytes, 0);
    return bytes;
  }

  public static long high(byte[] bytes, int offset) {
    return (long) LONGS.get(bytes, offset) ^ Long.MIN_VALUE;
  }

  public static long low(byte[] bytes, int offset) {
    return (long) LONGS.get(bytes, offset + Long.BYTES);
  }

  /** Whether the value fits a long, so that {@link #low} is all of it. */
  public static boolean fitsLong(byte[] bytes, int offset) {
    return high(bytes, offset) == low(bytes, offset) >> 63;
  }

  public static BigInteger toBigInteger(byte[] bytes, int offset) {
    byte[] signed = Arrays.copyOfRange(bytes, offset, offset + BYTES);
    signed[0] ^= Byte.MIN_VALUE;
    return new BigInteger(signed);
  }
}
