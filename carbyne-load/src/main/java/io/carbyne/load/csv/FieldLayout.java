package io.carbyne.load.csv;

import io.carbyne.format.type.Field;
import io.carbyne.format.type.Schema;
import io.carbyne.load.value.FolderValues;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * How the fields of a file's records map to the table's columns.
 *
 * @param fieldOfColumn where each of the table's columns lies in a record, or {@link #FROM_FOLDER}
 * @param leftOut the names of the fields that match no column
 * @param terminated whether each line ends with a delimiter that starts no further field
 */
record FieldLayout(int count, List<Integer> fieldOfColumn, List<String> leftOut, boolean terminated)
    implements Serializable {
  /** The field position of a column whose value comes from a partition folder. */
  static final int FROM_FOLDER = Integer.MAX_VALUE;

  /**
   * The layout that a header, or FILEHEADER, describes. A trailing delimiter can also come from an
   * unquoted value, as in {@code 1,Smith, John,}. So lines count as terminated only if most of the
   * sampled rows end with one.
   */
  static FieldLayout named(
      List<String> names, List<Integer> fieldOfColumn, RowSample rows, Set<String> ignored) {
    int count = names.size();
    boolean terminated = rows.countEndingInDelimiter(count) > rows.countWith(count);
    if (count > 1 && names.get(count - 1).isBlank() && !terminated) {
      int ending = rows.countEndingInDelimiter(count - 1);
      // Unless a row has a value there, the header's last delimiter starts no field.
      if (ending == rows.countWith(count)) {
        count--;
        terminated = ending >= rows.countWith(count);
      }
    }
    Set<Integer> taken = Set.copyOf(fieldOfColumn);
    List<String> leftOut =
        IntStream.range(0, count)
            .filter(field -> !taken.contains(field))
            .mapToObj(i -> names.get(i).isBlank() ? "field " + (i + 1) : names.get(i).strip())
            .filter(name -> !ignored.contains(name.toLowerCase(Locale.ROOT)))
            .toList();
    return new FieldLayout(count, fieldOfColumn, leftOut, terminated);
  }

  /**
   * The layout of a file whose fields are in the table's column order. If most sampled rows lack
   * the columns that partition folders supply, those columns are taken from the folders.
   */
  static FieldLayout positional(Schema columns, FolderValues folders, RowSample rows) {
    int all = columns.fields().size();
    int others = (int) columns.fields().stream().filter(c -> !folders.supply(c)).count();
    int lacking = rows.countWith(others) + rows.countEndingInDelimiter(others);
    boolean fromFolders = others > 0 && others < all && 2 * lacking > rows.size();
    List<Integer> fieldOfColumn = new ArrayList<>();
    int count = 0;
    for (Field column : columns.fields()) {
      fieldOfColumn.add(fromFolders && folders.supply(column) ? FROM_FOLDER : count++);
    }
    boolean terminated = rows.countEndingInDelimiter(count) > rows.countWith(count);
    return new FieldLayout(count, fieldOfColumn, List.of(), terminated);
  }

  FieldLayout unterminated() {
    return new FieldLayout(count, fieldOfColumn, leftOut, false);
  }
}
