package io.carbyne.sdk;

import io.carbyne.api.Row;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Kind;
import io.carbyne.format.type.Value;
import io.carbyne.format.vector.BoundedTextAppender;
import io.carbyne.format.vector.ListVector;
import io.carbyne.format.vector.MapKeys;
import io.carbyne.format.vector.StructVector;
import io.carbyne.format.vector.Vector;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Appends Java values to a field's vector, and refuses any value that the field cannot hold
 * exactly.
 */
public final class CellWriter {
  private static final int LONGEST_QUOTED = 60;

  private final Field field;
  private final String path;
  private final List<CellWriter> children;
  private final @Nullable BoundedTextAppender boundedText;

  public CellWriter(Field field) {
    this(field, field.name());
  }

  private CellWriter(Field field, String path) {
    this.field = field;
    this.path = path;
    this.children =
        field.type().children().stream()
            .map(child -> new CellWriter(child, path + "." + child.name()))
            .toList();
    Kind kind = field.type().kind();
    this.boundedText =
        kind == Kind.CHAR || kind == Kind.VARCHAR ? new BoundedTextAppender(field.type()) : null;
  }

  public CellWriter child(int index) {
    return children.get(index);
  }

  public void append(@Nullable Object value, Vector into) {
    Kind kind = field.type().kind();
    if (value == null) {
      if (!field.nullable()) {
        throw new CarbyneException(
            ErrorCode.BAD_RECORD,
            "Column %s is NOT NULL, and a row has no value for it. Correct the row."
                .formatted(path));
      }
      into.appendNull();
    } else if (kind == Kind.ARRAY && value instanceof Collection<?> elements) {
      ListVector list = (ListVector) into;
      elements.forEach(element -> child(0).append(element, list.child(0)));
      list.endRow();
    } else if (kind == Kind.MAP && value instanceof Map<?, ?> entries) {
      ListVector list = (ListVector) into;
      entries.forEach(
          (key, entry) -> {
            child(0).append(key, list.child(0));
            child(1).append(entry, list.child(1));
          });
      endRow(list);
    } else if (kind == Kind.STRUCT) {
      appendStruct(value, (StructVector) into);
    } else {
      appendAtomic(value, into);
    }
  }

  /**
   * Ends an array or a map whose entries were appended. It refuses duplicate keys, since keys that
   * differ in Java may be equal once they are converted.
   */
  public void endRow(ListVector list) {
    list.endRow();
    if (field.type().kind() == Kind.MAP) {
      MapKeys keys = new MapKeys();
      int row = list.size() - 1;
      for (int entry = list.start(row); entry < list.end(row); entry++) {
        if (!keys.add(list.child(0), entry)) {
          throw new CarbyneException(
              ErrorCode.BAD_RECORD,
              "Column %s has a map whose key number %s equals an earlier one, as %s. Remove one."
                  .formatted(path, entry - list.start(row) + 1, child(0).field.type()));
        }
      }
    }
  }

  private void appendStruct(Object value, StructVector into) {
    Object given = value instanceof Row row ? row.values() : value;
    if (!(given instanceof List<?> values) || values.size() != children.size()) {
      throw misfit(value);
    }
    for (int i = 0; i < children.size(); i++) {
      child(i).append(values.get(i), into.child(i));
    }
    into.endRow();
  }

  private void appendAtomic(Object value, Vector into) {
    Literal literal = Literal.of(value, field.type());
    if (literal == null || !literal.exact()) {
      throw misfit(value);
    } else if (boundedText != null && literal.floor() instanceof Value.Bytes text) {
      if (boundedText.append(text.value(), 0, text.value().length, into) != null) {
        throw misfit(value);
      }
    } else {
      into.appendValue(literal.floor());
    }
  }

  private CarbyneException misfit(Object value) {
    return new CarbyneException(
        ErrorCode.BAD_RECORD,
        "Column %s is %s, and cannot hold %s. Convert the value, or choose another type."
            .formatted(path, field.type(), describe(value)));
  }

  static String describe(Object value) {
    String text = value.toString();
    return "the %s %s"
        .formatted(
            value.getClass().getSimpleName(),
            text.length() > LONGEST_QUOTED ? text.substring(0, LONGEST_QUOTED) + "..." : text);
  }
}
