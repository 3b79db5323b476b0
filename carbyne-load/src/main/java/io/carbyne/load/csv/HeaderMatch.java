package io.carbyne.load.csv;

import io.carbyne.format.type.Field;
import io.carbyne.format.type.Schema;
import io.carbyne.load.value.FolderValues;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * The result of matching a header's names to a table's columns.
 *
 * @param fieldOfColumn the position of each column that was found
 */
record HeaderMatch(List<Integer> fieldOfColumn, List<String> missing, List<String> repeated) {
  private static final int MAX_LISTED = 10;

  static HeaderMatch of(List<String> names, Schema columns, FolderValues folders) {
    Map<String, List<Integer>> positions = new HashMap<>();
    for (int i = 0; i < names.size(); i++) {
      positions.computeIfAbsent(plain(names.get(i)), name -> new ArrayList<>()).add(i);
    }
    List<Integer> fieldOfColumn = new ArrayList<>();
    List<String> missing = new ArrayList<>();
    List<String> repeated = new ArrayList<>();
    for (Field column : columns.fields()) {
      List<Integer> found = positions.get(plain(column.name()));
      if (found == null && folders.supply(column)) {
        fieldOfColumn.add(FieldLayout.FROM_FOLDER);
      } else if (found == null) {
        missing.add(column.name());
      } else {
        fieldOfColumn.add(found.get(0));
        if (found.size() > 1) {
          repeated.add(column.name());
        }
      }
    }
    // If folders supplied every column, any line at all would match as the header.
    if (missing.isEmpty() && fieldOfColumn.stream().allMatch(at -> at == FieldLayout.FROM_FOLDER)) {
      columns.fields().forEach(column -> missing.add(column.name()));
    }
    return new HeaderMatch(fieldOfColumn, missing, repeated);
  }

  private static String plain(String name) {
    return name.replace('\u00A0', ' ').strip().toLowerCase(Locale.ROOT);
  }

  boolean isComplete() {
    return missing.isEmpty();
  }

  /** Describes the mismatch, in words that follow a subject such as "The header". */
  String flaw() {
    return missing.isEmpty() ? "repeats the " + list(repeated) : "lacks the " + list(missing);
  }

  private static String list(List<String> names) {
    int listed = Math.min(names.size(), MAX_LISTED);
    return (names.size() == 1 ? "column " : "columns ")
        + String.join(", ", names.subList(0, listed))
        + (listed < names.size() ? " and " + (names.size() - listed) + " more" : "");
  }
}
