package io.carbyne.load.value;

import io.carbyne.format.type.Type;
import io.carbyne.format.vector.LongVector;
import io.carbyne.format.vector.Vector;
import io.carbyne.load.text.Ascii;
import org.jspecify.annotations.Nullable;

/** Reads a sign and digits, within a range. */
final class IntegerParser implements ValueParser {
  private static final String NOT_AN_INTEGER = "is not a whole number.";

  private final long min;
  private final long max;
  private final String outOfRange;

  IntegerParser(long min, long max) {
    this.min = min;
    this.max = max;
    outOfRange = "does not fit: the range is " + min + " to " + max + ".";
  }

  @Override
  public @Nullable String append(byte[] bytes, int from, int to, Vector into) {
    int start = Ascii.skipSign(bytes, from);
    if (start == to) {
      return NOT_AN_INTEGER;
    }
    long magnitude = 0;
    for (int at = start; at < to; at++) {
      int digit = bytes[at] - '0';
      if (digit < 0 || digit > 9) {
        return at > start && isZeroFraction(bytes, at, to)
            ? append(bytes, from, at, into)
            : notAnInteger(bytes, from, to);
      }
      magnitude = magnitude * 10 + digit;
    }
    boolean negative = bytes[from] == '-';
    long value = negative ? -magnitude : magnitude;
    if (value < min
        || value > max
        || (to - start > Type.MAX_LONG_DIGITS && overflowed(bytes, start, to, negative, value))) {
      return outOfRange;
    }
    ((LongVector) into).append(value);
    return null;
  }

  /**
   * Accepts a fraction of .0 or .00, which pandas writes after integers. It refuses .000, where the
   * point might be a thousands separator.
   */
  private static boolean isZeroFraction(byte[] bytes, int point, int to) {
    int zeros = to - point - 1;
    return bytes[point] == '.'
        && (zeros == 1 || zeros == 2)
        && bytes[point + 1] == '0'
        && bytes[to - 1] == '0';
  }

  private static String notAnInteger(byte[] bytes, int from, int to) {
    return NOT_AN_INTEGER + ThousandsSeparators.advice(bytes, from, to);
  }

  /** Any number of nineteen digits fits an unsigned long, so an overflow shows as a wrong sign. */
  private static boolean overflowed(byte[] bytes, int from, int to, boolean negative, long value) {
    int start = from;
    while (start < to && bytes[start] == '0') {
      start++;
    }
    return to - start > Type.MAX_LONG_DIGITS + 1 || (negative ? value > 0 : value < 0);
  }
}
