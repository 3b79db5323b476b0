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

/** Reads a column or a part of one: tells nulls from values, and trims what is not text. */
public final class FieldParser {
  private static final Set<String> USUAL_NULLS =
      Set.of("null", "none", "na", "n/a", "#n/a", "nan", "nat", "-");
  private static final int LONGEST_NULL = 4;

  private final ValueParser values;
  private final Token nullMarker;
  private final boolean nullable;
  private final boolean emptyIsBad;
  private final boolean text;
  private final boolean trimmed;

  public FieldParser(Field field, ValueFormat spellings, int level, NestedValueBudget budget) {
    values = ValueParser.of(field.type(), spellings, level, budget);
    nullMarker = spellings.nullMarker();
    nullable = field.nullable();
    text = field.type().layout() == Layout.BYTES;
    trimmed = !text && !field.type().isNested();
    emptyIsBad = spellings.emptyIsBad() && !text;
  }

  /** For formats that have their own syntax for nested values, and text for the others. */
  public static FieldParser ofAtomic(Field field, ValueFormat spellings) {
    return new FieldParser(field, spellings, 0, new NestedValueBudget());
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
   * Like {@link ValueParser#append}, for any bytes.
   *
   * @param literal whether they were quoted or escaped, which keeps text from being null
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

  /** A sentence to add to the problem of a value that other programs write for null, or nothing. */
  private String nullAdvice(byte[] bytes, int from, int to) {
    String value =
        trimmed && to - from <= LONGEST_NULL ? new String(bytes, from, to - from, UTF_8) : "";
    return USUAL_NULLS.contains(value.toLowerCase(Locale.ROOT))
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

  /** Appends a part of a nested value. A problem is worded about the whole value. */
  @Nullable String appendPart(String part, byte[] bytes, int from, int to, Vector into) {
    String problem = append(bytes, from, to, false, into);
    if (problem == null) {
      return null;
    }
    String shown = Excerpt.quoted(new String(bytes, from, to - from, UTF_8));
    return "has the %s %s, which %s".formatted(part, shown, problem);
  }
}
