package io.carbyne.load.json;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Kind;
import io.carbyne.format.type.Type;
import io.carbyne.format.vector.Vector;
import io.carbyne.load.text.Excerpt;
import io.carbyne.load.value.FieldParser;
import io.carbyne.load.value.ValueFormat;
import java.io.IOException;
import java.io.StringWriter;
import java.math.BigDecimal;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Parses a JSON value that is not nested, or the key of a map, by the same rules as a CSV cell. */
final class JsonAtomicParser implements JsonValueParser {
  private final Type type;
  private final String path;
  private final boolean integral;
  private final FieldParser strings;
  private final FieldParser numbers;

  JsonAtomicParser(Field field, String path, ValueFormat valueFormat) {
    type = field.type();
    this.path = path;
    integral = Set.of(Kind.TINYINT, Kind.SMALLINT, Kind.INT, Kind.BIGINT).contains(type.kind());
    strings = FieldParser.ofAtomic(field, valueFormat);
    numbers = FieldParser.ofAtomic(field, valueFormat.withDecimalPoint());
  }

  @Override
  public @Nullable String append(JsonParser json, Vector into) throws IOException {
    JsonToken token = json.currentToken();
    boolean isString = token == JsonToken.VALUE_STRING || token == JsonToken.FIELD_NAME;
    String text = token.isStructStart() ? nestedText(json) : json.getText();
    String problem;
    if (!isString && type.kind() == Kind.BINARY) {
      problem = "is not a string.";
    } else if (token.isNumeric()) {
      boolean respell = integral && token == JsonToken.VALUE_NUMBER_FLOAT;
      problem = numbers.appendText(respell ? asInteger(text) : text, into);
    } else if (hasLoneSurrogate(text)) {
      problem = "has half of a surrogate pair, which is no character.";
    } else {
      problem = strings.appendText(text, into);
    }
    return problem == null
        ? null
        : "Column %s (%s): %s %s".formatted(path, type, Excerpt.quoted(text), problem);
  }

  /**
   * Rewrites a number such as 7.0 or 1e6 as an integer. Writers that hold integers as floats
   * produce these, as pandas does in a column with nulls. Any other number is returned unchanged,
   * and is then refused.
   */
  private static String asInteger(String number) {
    try {
      return Long.toString(new BigDecimal(number).longValueExact());
    } catch (ArithmeticException | NumberFormatException e) {
      return number;
    }
  }

  /**
   * JSON's escapes can express half of a surrogate pair, which UTF-8 would store as a question
   * mark.
   */
  private static boolean hasLoneSurrogate(String text) {
    for (int at = 0; at < text.length(); at++) {
      if (Character.isSurrogate(text.charAt(at))
          && !Character.isSupplementaryCodePoint(text.codePointAt(at++))) {
        return true;
      }
    }
    return false;
  }

  /**
   * Returns an object or array as JSON text. It is copied token by token, because building a tree
   * would round its numbers.
   */
  private static String nestedText(JsonParser json) throws IOException {
    StringWriter text = new StringWriter();
    try (JsonGenerator copy = JsonRecordParser.FACTORY.createGenerator(text)) {
      do {
        if (json.currentToken().isNumeric()) {
          copy.writeNumber(json.getText());
        } else {
          copy.copyCurrentEvent(json);
        }
      } while (!copy.getOutputContext().inRoot() && json.nextToken() != null);
    }
    return text.toString();
  }
}
