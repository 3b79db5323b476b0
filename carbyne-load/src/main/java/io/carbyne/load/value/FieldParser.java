package io.carbyne.load.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.carbyne.format.type.Field;
import io.carbyne.format.type.Layout;
import io.carbyne.format.vector.Vector;
import io.carbyne.load.text.Ascii;
import io.carbyne.load.text.Excerpt;
import io.carbyne.load.text.Token;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Parses one column, or one part of a nested column. It recognizes nulls, and trims the values of
 * every type but text.
 */
public final class FieldParser {
  private static final Set<String> COMMON_NULL_MARKERS =
      Set.of("null", "none", "na", "n/a", "#n/a", "nan", "nat", "-");
  private static final int MAX_NULL_LENGTH = 4;

  private final ValueParser values;
  private final Token nullMarker;
  private final boolean nullable;
  private final boolean emptyIsBad;
  private final boolean text;
  private final boolean trimmed;

  public FieldParser(Field field, ValueFormat valueFormat, int level, NestedValueBudget budget) {
    values = ValueParser.of(field.type(), valueFormat, level, budget);
    nullMarker = valueFormat.nullMarker();
    nullable = field.nullable();
    text = field.type().layout() == Layout.BYTES;
    trimmed = !text && !field.type().isNested();
    emptyIsBad = valueFormat.emptyIsBad() && !text;
  }

  /**
   * Returns a parser of a type that is not nested, for formats such as JSON that have their own
   * syntax for nested values.
   */
  public static FieldParser ofAtomic(Field field, ValueFormat valueFormat) {
    return new FieldParser(field, valueFormat, 0, new NestedValueBudget());
  }

  /**
   * Appends a value as it would be read from a quoted field of CSV.
   *
   * @return null, or the rest of a sentence that starts with the text and says what is wrong
   */
  public @Nullable String appendText(String value, Vector into) {
    byte[] bytes = value.getBytes(UTF_8);
    return append(bytes, 0, bytes.length, true, into);
  }

  /**
   * Like {@link ValueParser#append}, but the bytes may also be empty, padded or the null marker.
   *
   * @param literal whether the bytes were quoted or escaped, in which case text is never read as
   *     null
   */
  public @Nullable String append(byte[] bytes, int from, int to, boolean literal, Vector into) {
    int start = from;
    int end = to;
    if (trimmed && from < to && (bytes[from] <= ' ' || bytes[to - 1] <= ' ')) {
      start = Ascii.skipSpaces(bytes, from, to);
      end = Ascii.trimEnd(bytes, start, to);
    }
    if ((start < end && !nullMarker.is(bytes, start, end)) || (literal && text)) {
      String problem = values.append(bytes, start, end, into);
      return problem == null ? null : problem + nullAdvice(bytes, start, end);
    } else if (emptyIsBad && start == end) {
      return "is empty, which IS_EMPTY_DATA_BAD_RECORD forbids.";
    }
    return appendNull(into);
  }

  /**
   * Returns advice to append to the error if the value is one that other programs write for null,
   * and otherwise an empty string.
   */
  private String nullAdvice(byte[] bytes, int from, int to) {
    String value =
        trimmed && to - from <= MAX_NULL_LENGTH ? new String(bytes, from, to - from, UTF_8) : "";
    return COMMON_NULL_MARKERS.contains(value.toLowerCase(Locale.ROOT))
        ? " If it stands for null, set SERIALIZATION_NULL_FORMAT to '%s'.".formatted(value)
        : "";
  }

  public @Nullable String appendNull(Vector into) {
    if (!nullable) {
      return "stands for null, where NOT NULL forbids it.";
    }
    into.appendNull();
    return null;
  }

  /**
   * Appends an element, key, value or field of a nested value. The problem that it returns is
   * worded as a statement about the enclosing value.
   */
  @Nullable String appendPart(String part, byte[] bytes, int from, int to, Vector into) {
    String problem = append(bytes, from, to, false, into);
    if (problem == null) {
      return null;
    }
    String shown = Excerpt.quoted(new String(bytes, from, to - from, UTF_8));
    return "has the %s %s, which %s".formatted(part, shown, problem);
  }
}
