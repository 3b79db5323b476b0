package io.carbyne.load.value;

import io.carbyne.core.meta.Names;
import io.carbyne.load.text.Limits;
import io.carbyne.load.text.Token;
import java.io.Serializable;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How values are written inside cells.
 *
 * @param emptyIsBad whether an empty value that is not text is a bad record, rather than null
 * @param levels what separates the parts of nested values, outermost first
 */
public record ValueFormat(
    Token nullMarker,
    boolean emptyIsBad,
    BinaryDecoder binaryDecoder,
    byte decimalSeparator,
    @Nullable String dateFormat,
    @Nullable String timestampFormat,
    ZoneId zone,
    List<Token> levels)
    implements Serializable {

  /** The options that describe values that are not nested. They apply to JSON too. */
  public static final Set<String> NAMES =
      Set.of(
          "DATEFORMAT",
          "TIMESTAMPFORMAT",
          "DECIMAL_SEPARATOR",
          "SERIALIZATION_NULL_FORMAT",
          "IS_EMPTY_DATA_BAD_RECORD",
          "BINARY_DECODER");

  /**
   * Reads the options about values, and ignores any others.
   *
   * @param zone the time zone of timestamps that have none of their own
   */
  public static ValueFormat parse(Map<String, String> upperCaseOptions, ZoneId zone) {
    return parse(new OptionValues(upperCaseOptions), zone);
  }

  public static ValueFormat parse(OptionValues values, ZoneId zone) {
    String separator = values.text("DECIMAL_SEPARATOR", ".");
    if (!separator.equals(".") && !separator.equals(",")) {
      throw values.refuse("DECIMAL_SEPARATOR", "Use '.' or ','.");
    }
    String decoder = values.text("BINARY_DECODER", "");
    return new ValueFormat(
        new Token(values.text("SERIALIZATION_NULL_FORMAT", "\\N")),
        values.flag("IS_EMPTY_DATA_BAD_RECORD", false),
        Names.parse("BINARY_DECODER", decoder.isBlank() ? "none" : decoder, BinaryDecoder.class),
        (byte) separator.charAt(0),
        values.pattern("DATEFORMAT"),
        values.pattern("TIMESTAMPFORMAT"),
        zone,
        levels(values));
  }

  /** Returns this format with a point as the decimal separator, which JSON's numbers always use. */
  public ValueFormat withDecimalPoint() {
    return new ValueFormat(
        nullMarker,
        emptyIsBad,
        binaryDecoder,
        (byte) '.',
        dateFormat,
        timestampFormat,
        zone,
        levels);
  }

  static String levelOption(int level) {
    return "COMPLEX_DELIMITER_LEVEL_" + (level + 1);
  }

  private static List<Token> levels(OptionValues values) {
    List<String> delimiters = new ArrayList<>();
    for (int level = 0; level < Limits.NESTING_LEVELS; level++) {
      String delimiter = values.delimiter(levelOption(level), Character.toString(level + 1));
      int same = delimiters.indexOf(delimiter);
      if (same >= 0) {
        throw values.refuse(levelOption(same), "It must differ from " + levelOption(level) + ".");
      }
      delimiters.add(delimiter);
    }
    return delimiters.stream().map(Token::new).toList();
  }

  /**
   * Returns the problem for text that is not a number. If the text has the other decimal separator,
   * the problem names the option to set.
   */
  String notANumber(byte[] bytes, int from, int to) {
    char other = decimalSeparator == '.' ? ',' : '.';
    // If the text has both a point and a comma, only the later one can be the decimal separator.
    for (int at = to - 1; at >= from && bytes[at] != decimalSeparator; at--) {
      if (bytes[at] == other) {
        return "is not a number. If '%s' is its decimal point, set DECIMAL_SEPARATOR to '%s'."
                .formatted(other, other)
            + ThousandsSeparators.advice(bytes, from, to);
      }
    }
    return "is not a number." + ThousandsSeparators.advice(bytes, from, to);
  }
}
