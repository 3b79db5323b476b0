package io.carbyne.load.value;

import ch.randelshofer.fastdoubleparser.JavaDoubleParser;
import ch.randelshofer.fastdoubleparser.JavaFloatParser;
import io.carbyne.format.type.Kind;
import io.carbyne.format.type.Type;
import io.carbyne.format.vector.LongVector;
import io.carbyne.format.vector.Vector;
import io.carbyne.load.text.Ascii;
import org.jspecify.annotations.Nullable;

/** Reads floats and doubles. A finite number that would become infinite does not fit. */
final class RealParser implements ValueParser {
  private final boolean single;
  private final ValueFormat spellings;
  private byte[] respelt = {};

  RealParser(Type type, ValueFormat spellings) {
    single = type.kind() == Kind.FLOAT;
    this.spellings = spellings;
  }

  @Override
  public @Nullable String append(byte[] bytes, int from, int to, Vector into) {
    int start = Ascii.skipSign(bytes, from);
    double value;
    if (isPlainNumber(bytes, start, to)) {
      try {
        value = parse(bytes, from, to - from);
      } catch (NumberFormatException e) {
        return spellings.notANumber(bytes, from, to);
      }
      if (Double.isInfinite(value)) {
        return "does not fit: it is too large for the type.";
      }
    } else if (Ascii.spells("nan", bytes, from, to)) {
      value = Double.NaN;
    } else if (Ascii.spells("inf", bytes, start, to)
        || Ascii.spells("infinity", bytes, start, to)) {
      value = bytes[from] == '-' ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY;
    } else {
      return spellings.notANumber(bytes, from, to);
    }
    if (single) {
      ((LongVector) into).appendFloat((float) value);
    } else {
      ((LongVector) into).appendDouble(value);
    }
    return null;
  }

  /** The library also reads Java's literals, such as 0x1p3 and 12f, which in data are mistakes. */
  private boolean isPlainNumber(byte[] bytes, int from, int to) {
    return from < to
        && (Ascii.isDigit(bytes[to - 1]) || bytes[to - 1] == spellings.decimalSeparator())
        && (Ascii.isDigit(bytes[from]) || bytes[from] == spellings.decimalSeparator())
        && (to - from < 2 || !Ascii.spells("x", bytes, from + 1, from + 2));
  }

  private double parse(byte[] bytes, int from, int length) {
    if (spellings.decimalSeparator() == '.') {
      return parseWithPoint(bytes, from, length);
    }
    if (respelt.length < length) {
      respelt = new byte[2 * length];
    }
    // Swapping the two leaves a point, which may group thousands, for the library to refuse.
    for (int i = 0; i < length; i++) {
      byte value = bytes[from + i];
      respelt[i] = value == ',' ? (byte) '.' : value == '.' ? (byte) ',' : value;
    }
    return parseWithPoint(respelt, 0, length);
  }

  private double parseWithPoint(byte[] bytes, int from, int length) {
    return single
        ? JavaFloatParser.parseFloat(bytes, from, length)
        : JavaDoubleParser.parseDouble(bytes, from, length);
  }
}
