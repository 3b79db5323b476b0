package io.carbyne.load.value;

import io.carbyne.format.type.Layout;
import io.carbyne.format.type.Type;
import io.carbyne.format.type.WideDecimals;
import io.carbyne.format.vector.FlatBytesVector;
import io.carbyne.format.vector.LongVector;
import io.carbyne.format.vector.Vector;
import io.carbyne.load.text.Ascii;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/** Reads decimals, with or without an exponent. Extra fraction digits round half up. */
final class DecimalParser implements ValueParser {
  // No record has this many digits, so capping an exponent here does not change the result.
  private static final long HUGE_EXPONENT = Integer.MAX_VALUE;

  private final int precision;
  private final int scale;
  private final boolean wide;
  private final byte separator;
  private final ValueFormat valueFormat;
  private final String tooLarge;
  private final long boundHigh;
  private final long boundLow;
  // The 128 bits of the unscaled value that is being read.
  private long high;
  private long low;

  DecimalParser(Type type, ValueFormat valueFormat) {
    precision = type.precision();
    scale = type.scale();
    wide = type.layout() == Layout.WIDE_DECIMAL;
    separator = valueFormat.decimalSeparator();
    this.valueFormat = valueFormat;
    tooLarge = "does not fit: the type has " + (precision - scale) + " digits before the point.";
    BigInteger bound = BigInteger.TEN.pow(precision);
    boundHigh = bound.shiftRight(Long.SIZE).longValue();
    boundLow = bound.longValue();
  }

  @Override
  public @Nullable String append(byte[] bytes, int from, int to, Vector into) {
    int start = Ascii.skipSign(bytes, from);
    if (!readShort(bytes, start, to)) {
      String problem = readAny(bytes, start, to);
      if (problem != null) {
        return problem;
      }
    }
    if (bytes[from] == '-') {
      high = low == 0 ? -high : ~high;
      low = -low;
    }
    if (wide) {
      FlatBytesVector vector = (FlatBytesVector) into;
      int at = vector.byteCount();
      WideDecimals.write(high, low, vector.reserveBytes(WideDecimals.BYTES), at);
      vector.endRow(at + WideDecimals.BYTES);
    } else {
      ((LongVector) into).append(low);
    }
    return null;
  }

  /**
   * The fast path, for a number that fits both a long and the type, and needs no exponent or
   * rounding. Returns false for any other text.
   */
  private boolean readShort(byte[] bytes, int from, int to) {
    long value = 0;
    int point = to;
    for (int at = from; at < to; at++) {
      if (Ascii.isDigit(bytes[at])) {
        value = value * 10 + (bytes[at] - '0');
      } else if (bytes[at] == separator && point == to) {
        point = at;
      } else {
        return false;
      }
    }
    int fractionDigits = Math.max(0, to - point - 1);
    if (point == from
        || fractionDigits > scale
        || point - from + scale > Math.min(precision, Type.MAX_LONG_DIGITS)) {
      return false;
    }
    for (int i = fractionDigits; i < scale; i++) {
      value *= 10;
    }
    high = 0;
    low = value;
    return true;
  }

  private @Nullable String readAny(byte[] bytes, int from, int to) {
    int point = Ascii.skipDigits(bytes, from, to);
    int fraction = point < to && bytes[point] == separator ? point + 1 : point;
    int end = Ascii.skipDigits(bytes, fraction, to);
    if ((point == from && end == fraction) || (end < to && !isExponent(bytes, end, to))) {
      return valueFormat.notANumber(bytes, from, to);
    }
    // The number of digits that belong to the unscaled value. The digit after them decides the
    // rounding.
    long wanted = point - from + scale + (end < to ? exponent(bytes, end + 1, to) : 0);
    int significant = 0;
    high = 0;
    low = 0;
    int at = from;
    for (; wanted > 0 && (at < end || significant > 0); wanted--, at++) {
      at = at == point ? fraction : at;
      int digit = at < end ? bytes[at] - '0' : 0;
      if ((significant > 0 || digit > 0) && ++significant > precision) {
        return tooLarge;
      }
      appendDigit(digit);
    }
    at = at == point ? fraction : at;
    if (wanted == 0 && at < end && bytes[at] >= '5' && ++low == 0) {
      high++;
    }
    return high == boundHigh && low == boundLow ? tooLarge : null;
  }

  private void appendDigit(int digit) {
    // multiplyHigh treats the low word as signed, so its result is 10 too small when that word is
    // negative.
    high = high * 10 + Math.multiplyHigh(low, 10) + (low < 0 ? 10 : 0);
    low = low * 10 + digit;
    high += Long.compareUnsigned(low, digit) < 0 ? 1 : 0;
  }

  private static boolean isExponent(byte[] bytes, int from, int to) {
    if (to - from < 2 || !Ascii.equalsIgnoreCase("e", bytes, from, from + 1)) {
      return false;
    }
    int digits = Ascii.skipSign(bytes, from + 1);
    return digits < to && Ascii.skipDigits(bytes, digits, to) == to;
  }

  private static long exponent(byte[] bytes, int from, int to) {
    long magnitude = 0;
    for (int at = Ascii.skipSign(bytes, from); at < to; at++) {
      magnitude = Math.min(HUGE_EXPONENT, magnitude * 10 + (bytes[at] - '0'));
    }
    return bytes[from] == '-' ? -magnitude : magnitude;
  }
}
