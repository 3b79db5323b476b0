package io.carbyne.api.index;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Serializable;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * A value that is not null, as bytes whose unsigned order is SQL's order of the column's values.
 * Values that SQL calls equal have equal keys: -0.0 has the key of 0.0, and every NaN the same key,
 * above all others. The bytes of a value never change from one release to the next.
 */
public final class Key implements Comparable<Key>, Serializable {
  private static final long serialVersionUID = 1;

  private final byte[] bytes;

  private Key(byte[] bytes) {
    this.bytes = bytes;
  }

  /** Eight bytes, most significant first, with the sign bit flipped. */
  public static Key of(long value) {
    return new Key(ByteBuffer.allocate(Long.BYTES).putLong(value ^ Long.MIN_VALUE).array());
  }

  public static Key of(double value) {
    return of(flipIfNegative(Double.doubleToLongBits(value + 0.0)));
  }

  public static Key of(String text) {
    return new Key(text.getBytes(UTF_8));
  }

  /** Copies the bytes from {@code from} to before {@code to}. */
  public static Key of(byte[] bytes, int from, int to) {
    return new Key(Arrays.copyOfRange(bytes, from, to));
  }

  private static long flipIfNegative(long bits) {
    return bits ^ ((bits >> 63) >>> 1);
  }

  public long asLong() {
    return ByteBuffer.wrap(bytes).getLong() ^ Long.MIN_VALUE;
  }

  public double asDouble() {
    return Double.longBitsToDouble(flipIfNegative(asLong()));
  }

  /** A decimal's digits, without its point. */
  public BigInteger asUnscaled() {
    byte[] signed = toBytes();
    signed[0] ^= Byte.MIN_VALUE;
    return new BigInteger(signed);
  }

  public String asString() {
    return new String(bytes, UTF_8);
  }

  /** Returns a copy of the key's bytes. */
  public byte[] toBytes() {
    return bytes.clone();
  }

  @Override
  public int compareTo(Key other) {
    return Arrays.compareUnsigned(bytes, other.bytes);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Key that && Arrays.equals(bytes, that.bytes);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(bytes);
  }

  @Override
  public String toString() {
    return HexFormat.of().formatHex(bytes);
  }
}
