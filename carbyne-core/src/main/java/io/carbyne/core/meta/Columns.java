package io.carbyne.core.meta;

import io.carbyne.format.CarbyneException;
import io.carbyne.format.type.Field;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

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
}
