package io.carbyne.load.value;

import ch.randelshofer.fastdoubleparser.JavaDoubleParser;
import ch.randelshofer.fastdoubleparser.JavaFloatParser;
import io.carbyne.format.type.Kind;
import io.carbyne.format.type.Type;
import io.carbyne.format.vector.LongVector;
import io.carbyne.format.vector.Vector;
import io.carbyne.load.text.Ascii;
import org.jspecify.annotations.Nullable;

/** Parses floats and doubles. A finite number that would overflow to infinity is refused. */
final class RealParser implements ValueParser {
  private final boolean single;
  private final ValueFormat valueFormat;
  private byte[] swapped = {};

  RealParser(Type type, ValueFormat valueFormat) {
    single = type.kind() == Kind.FLOAT;
    this.valueFormat = valueFormat;
  }

  @Override
  public @Nullable String append(byte[] bytes, int from, int to, Vector into) {
    int start = Ascii.skipSign(bytes, from);
    double value;
    if (isPlainNumber(bytes, start, to)) {
      try {
        value = parse(bytes, from, to - from);
      } catch (NumberFormatException e) {
        return valueFormat.notANumber(bytes, from, to);
      }
      if (Double.isInfinite(value)) {
        return "does not fit: it is too large for the type.";
      }
    } else if (Ascii.equalsIgnoreCase("nan", bytes, from, to)) {
      value = Double.NaN;
    } else if (Ascii.equalsIgnoreCase("inf", bytes, start, to)
        || Ascii.equalsIgnoreCase("infinity", bytes, start, to)) {
      value = bytes[from] == '-' ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY;
    } else {
      return valueFormat.notANumber(bytes, from, to);
    }
    if (single) {
      ((LongVector) into).appendFloat((float) value);
    } else {
      ((LongVector) into).appendDouble(value);
    }
    return null;
  }

  /**
   * FastDoubleParser also accepts Java's literals, such as 0x1p3 and 12f. In data those are
   * mistakes, so they are refused first.
   */
  private boolean isPlainNumber(byte[] bytes, int from, int to) {
    return from < to
        && (Ascii.isDigit(bytes[to - 1]) || bytes[to - 1] == valueFormat.decimalSeparator())
        && (Ascii.isDigit(bytes[from]) || bytes[from] == valueFormat.decimalSeparator())
        && (to - from < 2 || !Ascii.equalsIgnoreCase("x", bytes, from + 1, from + 2));
  }

  private double parse(byte[] bytes, int from, int length) {
    if (valueFormat.decimalSeparator() == '.') {
      return parseWithPoint(bytes, from, length);
    }
    if (swapped.length < length) {
      swapped = new byte[2 * length];
    }
    // Commas and points are swapped. A point in the input may be a thousands separator, and as a
    // comma it makes the library refuse the number.
    for (int i = 0; i < length; i++) {
      byte value = bytes[from + i];
      swapped[i] = value == ',' ? (byte) '.' : value == '.' ? (byte) ',' : value;
    }
    return parseWithPoint(swapped, 0, length);
  }

  private double parseWithPoint(byte[] bytes, int from, int length) {
    return single
        ? JavaFloatParser.parseFloat(bytes, from, length)
        : JavaDoubleParser.parseDouble(bytes, from, length);
  }
}
