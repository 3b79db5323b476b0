package io.carbyne.core.meta;

import io.carbyne.format.CarbyneException;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Kind;
import io.carbyne.format.type.Schema;
import io.carbyne.format.type.Type;
import io.carbyne.format.type.Value;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Changes a table's columns in ways that need no data rewritten. A path is a column's name and then
 * those of fields inside it, with {@code element}, {@code key} and {@code value} for arrays and
 * maps.
 */
public final class SchemaEditor {
  private final Set<Integer> usedIds;
  private TableDefinition definition;

  public SchemaEditor(TableDefinition definition) {
    this.definition = definition;
    this.usedIds = new HashSet<>(definition.schema().byId().keySet());
  }

  public TableDefinition definition() {
    return definition;
  }

  /** Sets a property of the table or, given null, removes it. */
  public void setTableProperty(String key, @Nullable String value) {
    definition = definition.altered(key, value);
  }

  /** Adds a field, whose ids must be new to the table, at the end of the table or of a struct. */
  public void add(List<String> parent, Field field, @Nullable Value initialDefault) {
    if (initialDefault != null && !parent.isEmpty()) {
      throw CarbyneException.invalid(
          "Field %s cannot have a default, since it is nested. Remove the default.", field.name());
    }
    if (!field.nullable() && initialDefault == null) {
      throw CarbyneException.invalid(
          "Column %s cannot be NOT NULL, since the rows there have no value. Give it a default.",
          field.name());
    }
    for (Field part : Schema.of(field).allFields()) {
      if (usedIds.contains(part.id())) {
        throw CarbyneException.invalid(
            "Field %s has the id %s, which the table has used. Give it a new one.",
            part.name(), part.id());
      }
    }
    requireStruct(parent);
    edit(
        parent,
        siblings -> siblings.add(field),
        initialDefault == null ? Map.of() : Map.of(field.id(), initialDefault));
  }

  public void drop(List<String> path) {
    Field field = find(path);
    requireStruct(parentOf(path));
    edit(
        parentOf(path),
        siblings -> {
          siblings.remove(field);
          if (siblings.isEmpty()) {
            throw CarbyneException.invalid(
                "%s cannot be dropped, since nothing would be left. Add another first.",
                field.name());
          }
        },
        Map.of());
  }

  public void rename(List<String> path, String name) {
    requireStruct(parentOf(path));
    update(path, field -> field.withName(name));
  }

  public void widen(List<String> path, Type type) {
    update(
        path,
        field -> {
          if (!Widening.allows(field.type(), type)) {
            throw CarbyneException.invalid(
                "Column %s cannot change from %s to %s, because types only widen: to a larger"
                    + " integer, a decimal with room for every digit, a double, or a longer string."
                    + " Add a new column instead.",
                field.name(), field.type(), type);
          }
          return field.withType(type);
        });
  }

  /** Puts a field after one of its siblings or, given null, first. */
  public void move(List<String> path, @Nullable String after) {
    Field field = find(path);
    requireStruct(parentOf(path));
    edit(
        parentOf(path),
        siblings -> {
          siblings.remove(field);
          siblings.add(
              after == null ? 0 : siblings.indexOf(Columns.find(siblings, after)) + 1, field);
        },
        Map.of());
  }

  public void allowNulls(List<String> path) {
    List<String> parent = parentOf(path);
    Type around = parent.isEmpty() ? null : find(parent).type();
    if (around != null
        && around.kind() == Kind.MAP
        && around.children().get(0).equals(find(path))) {
      throw CarbyneException.invalid(
          "%s cannot allow nulls, since it is a map's key. Use an array of structs instead.",
          String.join(".", path));
    }
    update(path, field -> field.withNullable(true));
  }

  public void setProperties(List<String> path, Map<String, String> properties) {
    update(path, field -> field.withProperties(properties));
  }

  public Field find(List<String> path) {
    List<String> parent = parentOf(path);
    return Columns.find(
        parent.isEmpty() ? definition.schema().fields() : find(parent).type().children(),
        path.get(parent.size()));
  }

  private void update(List<String> path, UnaryOperator<Field> change) {
    Field field = find(path);
    edit(
        parentOf(path),
        siblings -> siblings.set(siblings.indexOf(field), change.apply(field)),
        Map.of());
  }

  /** Dropping or adding a part of a map's key could make two keys equal. */
  private void requireStruct(List<String> path) {
    for (int end = 1; end <= path.size(); end++) {
      Type type = find(path.subList(0, end)).type();
      boolean refused =
          end == path.size()
              ? type.kind() != Kind.STRUCT
              : type.kind() == Kind.MAP && path.get(end).equalsIgnoreCase("key");
      if (refused) {
        throw CarbyneException.invalid(
            "The fields of %s cannot change. Name a struct that is not in a map's key.",
            String.join(".", path));
      }
    }
  }

  private void edit(List<String> parent, Consumer<List<Field>> change, Map<Integer, Value> added) {
    Schema changed = new Schema(edited(definition.schema().fields(), parent, change));
    definition = definition.withSchema(changed, added);
    usedIds.addAll(changed.byId().keySet());
  }

  private static List<Field> edited(
      List<Field> fields, List<String> parent, Consumer<List<Field>> change) {
    List<Field> result = new ArrayList<>(fields);
    if (parent.isEmpty()) {
      change.accept(result);
    } else {
      Field field = Columns.find(fields, parent.get(0));
      List<Field> children =
          edited(field.type().children(), parent.subList(1, parent.size()), change);
      result.set(fields.indexOf(field), field.withChildren(children));
    }
    return result;
  }

  private static List<String> parentOf(List<String> path) {
    return path.subList(0, path.size() - 1);
  }
}
