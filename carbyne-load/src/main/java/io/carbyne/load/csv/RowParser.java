package io.carbyne.load.csv;

import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Kind;
import io.carbyne.format.type.Layout;
import io.carbyne.format.type.Schema;
import io.carbyne.format.type.Type;
import io.carbyne.format.vector.Vector;
import io.carbyne.load.source.RecordFault;
import io.carbyne.load.text.Excerpt;
import io.carbyne.load.text.Limits;
import io.carbyne.load.value.FieldParser;
import io.carbyne.load.value.FolderValues;
import io.carbyne.load.value.NestedValueBudget;
import io.carbyne.load.value.ValueFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns a record's cells into one more row of the table's vectors. */
final class RowParser {
  private final NestedValueBudget budget = new NestedValueBudget();
  private final List<Field> columns;
  private final FieldParser[] parsers;
  private final int[] fieldOfColumn;
  private final int fieldCount;
  private final @Nullable Vector[] fromFolders;
  private final boolean terminated;
  private final boolean spaced;
  private final boolean force;

  RowParser(
      Schema schema,
      FieldLayout fields,
      boolean spaced,
      FolderValues folders,
      ValueFormat valueFormat,
      boolean force) {
    columns = schema.fields();
    parsers =
        columns.stream()
            .map(c -> new FieldParser(c, valueFormat, 0, budget))
            .toArray(FieldParser[]::new);
    fieldOfColumn = fields.fieldOfColumn().stream().mapToInt(Integer::intValue).toArray();
    fieldCount = fields.count();
    fromFolders = new Vector[parsers.length];
    for (int column = 0; column < parsers.length; column++) {
      if (fieldOfColumn[column] == FieldLayout.FROM_FOLDER) {
        fromFolders[column] = folders.valueOf(columns.get(column), valueFormat.zone());
      }
    }
    terminated = fields.terminated();
    this.spaced = spaced;
    this.force = force;
  }

  static void checkLimits(Schema schema) {
    for (Field column : schema.fields()) {
      if (levels(column.type()) > Limits.NESTING_LEVELS) {
        throw new CarbyneException(
            ErrorCode.LIMIT_EXCEEDED,
            ("Column %s needs %s levels of delimiters, past the limit of %s for CSV. Load Parquet,"
                    + " ORC or JSON.")
                .formatted(column.name(), levels(column.type()), Limits.NESTING_LEVELS));
      }
    }
  }

  private static int levels(Type type) {
    int inner = type.children().stream().mapToInt(c -> levels(c.type())).max().orElse(0);
    return inner + (type.kind() == Kind.MAP ? 2 : type.isNested() ? 1 : 0);
  }

  /** Appends the record as this row of the vectors. Returns its fault, or null if it is good. */
  @Nullable RecordFault append(Cells cells, Vector[] vectors, int row) {
    budget.startRecord();
    if (spaced && !cells.dropLeadingSpaces()) {
      return new RecordFault(
          "A space hides a field's quote. Set DELIMITER to the delimiter and its space, as in ', '.",
          RecordFault.Appended.NOTHING);
    }
    String reason = fieldsIn(cells) == fieldCount ? null : wrongCount(cells);
    if (reason != null && (!force || !cells.blankFrom(fieldCount))) {
      return new RecordFault(reason, RecordFault.Appended.NOTHING);
    }
    for (int column = 0; column < parsers.length; column++) {
      int cell = fieldOfColumn[column];
      String problem =
          cell < cells.count()
              ? append(cells, cell, parsers[column], vectors[column])
              : appendAbsent(column, vectors[column]);
      if (problem == null) {
        continue;
      } else if (!force || !columns.get(column).nullable() || budget.isSpent()) {
        return new RecordFault(describe(column, cells, problem), RecordFault.Appended.PART_OF_ROW);
      }
      reason = problem;
      vectors[column].truncate(row);
      vectors[column].appendNull();
    }
    return reason == null ? null : new RecordFault(reason, RecordFault.Appended.FORCED_ROW);
  }

  private int fieldsIn(Cells cells) {
    return terminated && cells.endsInDelimiter() ? cells.count() - 1 : cells.count();
  }

  private @Nullable String appendAbsent(int column, Vector into) {
    Vector value = fromFolders[column];
    if (value == null) {
      return "is missing.";
    }
    into.appendRange(value, 0, 1);
    return null;
  }

  /** Whether the last record failed because its arrays and maps exceeded their memory limit. */
  boolean hadTooManyParts() {
    return budget.isSpent();
  }

  /**
   * Whether a stray quote seems to have joined several rows into this record: it has the wrong
   * number of fields, or a line break in a column that is not text.
   */
  boolean seemsJoined(Cells cells) {
    if (fieldsIn(cells) != fieldCount) {
      return true;
    }
    for (int column = 0; column < parsers.length; column++) {
      Type type = columns.get(column).type();
      if (type.layout() != Layout.BYTES
          && !type.isNested()
          && fromFolders[column] == null
          && cells.hasLineBreak(fieldOfColumn[column])) {
        return true;
      }
    }
    return false;
  }

  private static @Nullable String append(Cells cells, int cell, FieldParser parser, Vector into) {
    int flags = cells.flags(cell);
    if (flags <= Cells.QUOTED) {
      return parser.append(cells.bytes(), cells.start(cell), cells.end(cell), flags != 0, into);
    } else if ((flags & Cells.ESCAPED) == 0) {
      return badQuotes(flags);
    }
    int length = cells.unescape(cell);
    return parser.append(cells.unescaped(), 0, length, true, into);
  }

  private static String badQuotes(int flags) {
    return flags == Cells.UNCLOSED
        ? "has a quote that its line does not close. If values have line breaks, leave MULTILINE out."
        : "has text after its closing quote. Double the quotes inside it, or set ESCAPECHAR or"
            + " QUOTECHAR.";
  }

  private String wrongCount(Cells cells) {
    for (int cell = 0; cell < cells.count(); cell++) {
      if ((cells.flags(cell) & (Cells.UNCLOSED | Cells.TEXT_AFTER_QUOTE)) != 0) {
        return "Field %s: %s %s"
            .formatted(cell + 1, Excerpt.quoted(cells.text(cell)), badQuotes(cells.flags(cell)));
      }
    }
    String remedy = "Check DELIMITER.";
    int fields = fieldsIn(cells);
    if (fields == fieldCount + 1 && cells.endsInDelimiter() && !terminated) {
      remedy =
          "Quote the values that hold the delimiter. If each line ends with the DELIMITER, end the header or FILEHEADER with one too.";
    } else if (fields > fieldCount && isSplitNumber(cells)) {
      remedy =
          "If ',' is the decimal point, set DECIMAL_SEPARATOR. Numbers cannot have thousands separators.";
    } else if (fields > fieldCount) {
      remedy = "Quote the values that hold the delimiter, or set DELIMITER.";
    }
    return "The row has %s %s, not %s. %s"
        .formatted(fields, fields == 1 ? "field" : "fields", fieldCount, remedy);
  }

  private boolean isSplitNumber(Cells cells) {
    return fieldCount == 1
        && cells.bytes()[cells.end(0)] == ','
        && cells.texts().stream().allMatch(text -> text.matches("[-+.0-9]+"));
  }

  private String describe(int column, Cells cells, String problem) {
    Field field = columns.get(column);
    int cell = fieldOfColumn[column];
    String value = cell < cells.count() ? Excerpt.quoted(cells.text(cell)) : "its field";
    return "Column %s (%s): %s %s".formatted(field.name(), field.type(), value, problem);
  }
}
