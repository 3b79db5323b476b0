package io.carbyne.cli.output;

import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.HexFormat;
import java.util.List;

/**
 * Formats a value as text. The value is a boolean, number, string, byte array or {@code java.time}
 * value, or a list or {@link Entries} of those.
 */
final class Text {
  private Text() {}

  static String of(Object value) {
    if (value instanceof BigDecimal decimal) {
      return decimal.toPlainString();
    }
    if (value instanceof byte[] bytes) {
      return HexFormat.of().formatHex(bytes);
    }
    if (value instanceof LocalDateTime time) {
      return DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time).replace('T', ' ');
    }
    if (value instanceof List || value instanceof Entries) {
      return Json.of(value);
    }
    return value.toString();
  }
}
