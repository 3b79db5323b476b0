package io.carbyne.core.meta;

import io.carbyne.format.type.Field;
import io.carbyne.format.type.Kind;
import io.carbyne.format.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Finds the new and wider columns that a table needs before it can hold the rows of a write. */
public final class SchemaMerge {
  /** Each type accepts the values of the types before it, though the last two may round them. */
  private static final List<Kind> NUMBERS =
      List.of(Kind.TINYINT, Kind.SMALLINT, Kind.INT, Kind.BIGINT, Kind.FLOAT, Kind.DOUBLE);

  /** The precision of the decimal type that SQL engines convert each integer type to. */
  private static final Map<Kind, Integer> INTEGER_DIGITS =
      Map.of(Kind.TINYINT, 3, Kind.SMALLINT, 5, Kind.INT, 10, Kind.BIGINT, 20);

  /**
   * A column of the rows, or a field inside one. It is not a {@link Field}, because an engine has
   * types that it can cast to a table's but that no table can store, such as the type of a bare
   * NULL.
   */
  public interface Incoming {
    String name();

    /** Whether its type is of this kind, which is a struct, an array or a map. */
    boolean is(Kind nested);

    boolean isNumber();

    /** A struct's fields, an array's element, or a map's key and value. */
    List<Incoming> children();

    /** As a field that allows nulls. It fails if no table can store the type. */
    Field toField();
  }

  private final List<DefinitionChange> changes = new ArrayList<>();

  private SchemaMerge() {}

  /**
   * The changes that some columns need, which are matched with the table's by name or by position.
   */
  public static List<DefinitionChange> changesFor(
      TableDefinition table, List<Incoming> columns, boolean byName) {
    SchemaMerge merge = new SchemaMerge();
    List<Field> current = table.schema().fields();
    for (int i = 0; i < columns.size(); i++) {
      String name = byName || i >= current.size() ? columns.get(i).name() : current.get(i).name();
      // Partition columns are never widened here, since old files are found by their partition
      // value in its present type.
      if (table.partitioning().stream()
          .noneMatch(level -> level.column().name().equalsIgnoreCase(name))) {
        merge.match(List.of(), current, name, columns.get(i));
      }
    }
    return merge.changes;
  }

  private void match(List<String> parent, List<Field> siblings, String name, Incoming given) {
    siblings.stream()
        .filter(field -> field.name().equalsIgnoreCase(name))
        .findAny()
        .ifPresentOrElse(
            field -> compare(child(parent, field.name()), field.type(), given),
            () -> changes.add(new DefinitionChange.AddColumn(parent, given.toField(), null)));
  }

  private void compare(List<String> path, Type current, Incoming given) {
    Kind kind = current.kind();
    if (kind == Kind.STRUCT && given.is(kind)) {
      given.children().forEach(field -> match(path, current.children(), field.name(), field));
    } else if (current.isNested() && given.is(kind)) {
      // An array's element or a map's value. A map's key never changes.
      int last = current.children().size() - 1;
      Field part = current.children().get(last);
      compare(child(path, part.name()), part.type(), given.children().get(last));
    } else if ((kind == Kind.DECIMAL || NUMBERS.contains(kind))
        && given.isNumber()
        && !accepts(current, given.toField().type())) {
      // Where no wider type holds both, the change is refused, and no digit is cut off.
      changes.add(new DefinitionChange.ChangeType(path, given.toField()));
    }
  }

  /** Whether a numeric column accepts numbers of another type without being widened. */
  private static boolean accepts(Type column, Type given) {
    if (column.kind() == Kind.DECIMAL) {
      int digits = column.precision() - column.scale();
      return given.kind() == Kind.DECIMAL
          ? digits >= given.precision() - given.scale() && column.scale() >= given.scale()
          : digits >= INTEGER_DIGITS.getOrDefault(given.kind(), Integer.MAX_VALUE);
    } else if (given.kind() == Kind.DECIMAL) {
      return given.scale() == 0
          && given.precision() < INTEGER_DIGITS.getOrDefault(column.kind(), 0);
    }
    return NUMBERS.indexOf(given.kind()) <= NUMBERS.indexOf(column.kind());
  }

  private static List<String> child(List<String> parent, String name) {
    return Stream.concat(parent.stream(), Stream.of(name)).toList();
  }
}
