package io.carbyne.format.filter;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Serializable;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A pattern of literal parts with any bytes between them, like a LIKE pattern whose only wildcard
 * is %.
 */
public final class Wildcards implements Serializable {
  private static final long serialVersionUID = 1;
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long ONES = 0x0101010101010101L;

  private final byte[][] parts;

  /** The first part starts a value and the last ends it. Either may be empty. */
  public Wildcards(byte[]... parts) {
    if (parts.length < 2) {
      throw new IllegalArgumentException("A wildcard lies between two parts");
    }
    this.parts = parts.clone();
  }

  /** Whether a LIKE pattern has a %, and nothing else that is special. */
  public static boolean canParse(String pattern) {
    return pattern.contains("%") && !pattern.contains("_");
  }

  public static Wildcards parse(String pattern) {
    return new Wildcards(
        Arrays.stream(pattern.split("%", -1))
            .map(part -> part.getBytes(UTF_8))
            .toArray(byte[][]::new));
  }

  public List<byte[]> parts() {
    return List.of(parts);
  }

  public boolean matches(byte[] data, int start, int end) {
    byte[] suffix = parts[parts.length - 1];
    int from = start + parts[0].length;
    int to = end - suffix.length;
    if (from > to || !isAt(parts[0], data, start) || !isAt(suffix, data, to)) {
      return false;
    }
    for (int i = 1; i < parts.length - 1 && from >= 0; i++) {
      from = endOfFirst(parts[i], data, from, to);
    }
    return from >= 0;
  }

  /** Whether none, some or all of the values within these bounds can match. */
  Match matchBetween(byte[] min, byte[] max) {
    int low = compareStart(min);
    int high = compareStart(max);
    if (low > 0 || high < 0) {
      return Match.NONE;
    }
    return low == 0 && high == 0 && parts.length == 2 && parts[1].length == 0
        ? Match.ALL
        : Match.SOME;
  }

  /**
   * Compares the start of a bound with the pattern's prefix. Truncating strings to the same length
   * preserves their order, so a truncated bound is still a bound.
   */
  private int compareStart(byte[] bound) {
    int length = parts[0].length;
    return Arrays.compareUnsigned(bound, 0, Math.min(bound.length, length), parts[0], 0, length);
  }

  /** Where the part's first occurrence in a slice ends, or -1. */
  private static int endOfFirst(byte[] part, byte[] data, int from, int to) {
    if (part.length == 0) {
      return from;
    }
    int tail = part.length - 1;
    long firsts = (part[0] & 0xFF) * ONES;
    long lasts = (part[tail] & 0xFF) * ONES;
    int at = from;
    // Tests eight positions at a time. A byte is zero where both the part's first byte and its last
    // byte match.
    for (; at + tail < to && at + tail <= data.length - Long.BYTES; at += Long.BYTES) {
      long differences =
          ((long) WORDS.get(data, at) ^ firsts) | ((long) WORDS.get(data, at + tail) ^ lasts);
      for (long zeros = (differences - ONES) & ~differences & (ONES << 7);
          zeros != 0;
          zeros &= zeros - 1) {
        int place = at + Long.numberOfTrailingZeros(zeros) / Byte.SIZE;
        if (place + tail < to && isAt(part, data, place)) {
          return place + part.length;
        }
      }
    }
    for (; at + tail < to; at++) {
      if (isAt(part, data, at)) {
        return at + part.length;
      }
    }
    return -1;
  }

  private static boolean isAt(byte[] part, byte[] data, int at) {
    return part.length == 0 || Arrays.equals(data, at, at + part.length, part, 0, part.length);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Wildcards that && Arrays.deepEquals(parts, that.parts);
  }

  @Override
  public int hashCode() {
    return Arrays.deepHashCode(parts);
  }

  @Override
  public String toString() {
    return Arrays.stream(parts)
        .map(part -> new String(part, UTF_8))
        .collect(Collectors.joining("%"));
  }
}
