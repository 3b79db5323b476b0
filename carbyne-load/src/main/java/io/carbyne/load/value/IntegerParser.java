package io.carbyne.load.value;

import io.carbyne.format.type.Type;
import io.carbyne.format.vector.LongVector;
import io.carbyne.format.vector.Vector;
import io.carbyne.load.text.Ascii;
import org.jspecify.annotations.Nullable;

/** Reads a sign and digits, within a range. */
final class IntegerParser implements ValueParser {
  private static final String NOT_WHOLE = "is not a whole number.";

  private final long least;
  private final long most;
  private final String outOfRange;

  IntegerParser(long least, long most) {
    this.least = least;
    this.most = most;
    outOfRange = "does not fit: the range is " + least + " to " + most + ".";
  }

  @Override
  public @Nullable String append(byte[] bytes, int from, int to, Vector into) {
    int start = Ascii.skipSign(bytes, from);
    if (start == to) {
      return NOT_WHOLE;
    }
    long magnitude = 0;
    for (int at = start; at < to; at++) {
      int digit = bytes[at] - '0';
      if (digit < 0 || digit > 9) {
        return at > start && isZeroFraction(bytes, at, to)
            ? append(bytes, from, at, into)
            : notWhole(bytes, from, to);
      }
      magnitude = magnitude * 10 + digit;
    }
    boolean negative = bytes[from] == '-';
    long value = negative ? -magnitude : magnitude;
    if (value < least
        || value > most
        || (to - start > Type.MAX_LONG_DIGITS && overflowed(bytes, start, to, negative, value))) {
      return outOfRange;
    }
    ((LongVector) into).append(value);
    return null;
  }

  /** As pandas writes integers. With three zeros, the point might separate thousands. */
  private static boolean isZeroFraction(byte[] bytes, int point, int to) {
    int zeros = to - point - 1;
    return bytes[point] == '.'
        && (zeros == 1 || zeros == 2)
        && bytes[point + 1] == '0'
        && bytes[to - 1] == '0';
  }

  private static String notWhole(byte[] bytes, int from, int to) {
    return NOT_WHOLE + ThousandsSeparators.advice(bytes, from, to);
  }

  /** Nineteen digits fit an unsigned long, so their overflow shows in the sign. */
  private static boolean overflowed(byte[] bytes, int from, int to, boolean negative, long value) {
    int start = from;
    while (start < to && bytes[start] == '0') {
      start++;
    }
    return to - start > Type.MAX_LONG_DIGITS + 1 || (negative ? value > 0 : value < 0);
  }
}
