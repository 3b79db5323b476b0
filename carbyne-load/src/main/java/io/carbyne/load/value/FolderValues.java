package io.carbyne.load.value;

import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import io.carbyne.format.type.Field;
import io.carbyne.format.vector.Vector;
import java.io.Serializable;
import java.time.ZoneId;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The column values that partition folders, such as {@code day=2024-03-01}, give to every record of
 * a file below them.
 */
public final class FolderValues implements Serializable {
  public static final FolderValues NONE = new FolderValues(Map.of());

  private static final long serialVersionUID = 1;

  private final Map<String, @Nullable String> texts = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  public FolderValues(Map<String, @Nullable String> textByColumn) {
    texts.putAll(textByColumn);
  }

  public boolean supply(Field column) {
    return texts.containsKey(column.name()) && !column.type().isNested();
  }

  /**
   * Returns a vector of one row with the column's value. Options such as DATEFORMAT describe the
   * files' contents, so they do not apply to folder names.
   */
  public Vector valueOf(Field column, ZoneId zone) {
    Vector value = Vector.of(column.type());
    String text = texts.get(column.name());
    FieldParser parser = FieldParser.ofAtomic(column, ValueFormat.parse(Map.of(), zone));
    String problem = text == null ? parser.appendNull(value) : parser.appendText(text, value);
    if (problem != null) {
      throw new CarbyneException(
          ErrorCode.BAD_RECORD,
          "The folder %s=%s does not name a valid %s. Rename it, or give the value in PARTITION."
              .formatted(column.name(), text, column.type()));
    }
    return value;
  }
}
