package io.carbyne.cli.output;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Formats a value as JSON. A value that JSON has no type for, such as NaN, becomes a string. */
final class Json {
  private final StringBuilder json = new StringBuilder();

  private Json() {}

  static String of(Object value) {
    Json writer = new Json();
    writer.append(value);
    return writer.json.toString();
  }

  private void append(@Nullable Object value) {
    if (value == null) {
      json.append("null");
    } else if (value instanceof List<?> list) {
      appendArray(list);
    } else if (value instanceof Entries entries) {
      appendObject(entries);
    } else if (isLiteral(value)) {
      json.append(Text.of(value));
    } else {
      appendString(value);
    }
  }

  private static boolean isLiteral(Object value) {
    return value instanceof Boolean
        || value instanceof BigDecimal
        || (value instanceof Number number && Double.isFinite(number.doubleValue()));
  }

  private void appendArray(List<?> elements) {
    json.append('[');
    for (int i = 0; i < elements.size(); i++) {
      json.append(i == 0 ? "" : ",");
      append(elements.get(i));
    }
    json.append(']');
  }

  private void appendObject(Entries entries) {
    json.append('{');
    for (int i = 0; i < entries.keys().size(); i++) {
      json.append(i == 0 ? "" : ",");
      appendString(entries.keys().get(i));
      json.append(':');
      append(entries.values().get(i));
    }
    json.append('}');
  }

  private void appendString(Object value) {
    json.append('"');
    JsonStringEncoder.getInstance().quoteAsString(Text.of(value), json);
    json.append('"');
  }
}
