package io.carbyne.core.meta;

import io.carbyne.format.CarbyneException;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Schema;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Columns by name, in any letter case. */
public final class Columns {
  private Columns() {}

  public static Field find(List<Field> fields, String name) {
    return fields.stream()
        .filter(field -> field.name().equalsIgnoreCase(name))
        .findFirst()
        .orElseThrow(
            () -> Names.unknown("column", name, fields.stream().map(Field::name).toList()));
  }

  static void checkDistinct(List<Field> fields) {
    Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    for (Field field : fields) {
      if (!names.add(field.name())) {
        throw CarbyneException.invalid(
            "Two columns would be named %s, letter case aside. Rename one.", field.name());
      }
      checkDistinct(field.type().children());
    }
  }

  /** The names in a property that lists columns. */
  static List<String> split(@Nullable String names) {
    return names == null || names.isBlank()
        ? List.of()
        : Stream.of(names.split(",", -1)).map(String::strip).toList();
  }

  /** The reverse of {@link #split}. */
  static String join(List<Field> columns) {
    return columns.stream().map(Field::name).collect(Collectors.joining(","));
  }

  /** The columns that a property names, which must differ from each other and not be nested. */
  static List<Field> atomic(Schema schema, String property, List<String> names) {
    List<Field> columns = new ArrayList<>();
    for (String name : names) {
      Field column = find(schema.fields(), name);
      if (column.type().isNested() || columns.contains(column)) {
        throw CarbyneException.invalid(
            "%s cannot have %s, which is %s. Remove it.",
            property, column.name(), column.type().isNested() ? "of a nested type" : "there twice");
      }
      columns.add(column);
    }
    return columns;
  }
}
