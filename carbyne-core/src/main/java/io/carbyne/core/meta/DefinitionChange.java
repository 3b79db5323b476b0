package io.carbyne.core.meta;

import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Type;
import io.carbyne.format.type.Value;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One step of an ALTER TABLE. A path is a column's name and then the names of fields inside it, as
 * in {@link SchemaEditor}. The ids of the given fields do not matter, since the table assigns its
 * own.
 */
public sealed interface DefinitionChange {
  /** Makes the change, and takes the ids of any new fields from {@code ids}. */
  void applyTo(SchemaEditor editor, FieldIds ids);

  /** The definition that a table has after some changes, which are made in order. */
  static TableDefinition applyAll(Snapshot table, List<DefinitionChange> changes) {
    SchemaEditor editor = new SchemaEditor(table.definition());
    FieldIds ids = new FieldIds(table.nextFieldId());
    changes.forEach(change -> change.applyTo(editor, ids));
    return editor.definition();
  }

  /** The kind of statement that makes some changes, for the table's history. */
  static String statementOf(List<DefinitionChange> changes) {
    Set<String> clauses =
        changes.stream().map(DefinitionChange::clause).collect(Collectors.toSet());
    if (clauses.equals(Set.of("ADD COLUMNS", "DROP COLUMNS"))) {
      return "ALTER TABLE REPLACE COLUMNS";
    }
    // Placing a new column or giving it a default is a step of its own.
    if (clauses.contains("ADD COLUMNS")) {
      clauses.remove("ALTER COLUMN");
    }
    return clauses.size() == 1 ? "ALTER TABLE " + clauses.iterator().next() : "ALTER TABLE";
  }

  /** The words after {@code ALTER TABLE t} that ask for this step. */
  default String clause() {
    return "ALTER COLUMN";
  }

  /** Sets a table property or, given null, removes it. */
  record SetProperty(String key, @Nullable String value) implements DefinitionChange {
    @Override
    public String clause() {
      if (key.equals(TableProperties.CLUSTER_COLUMNS)) {
        return "CLUSTER BY";
      }
      return value == null ? "UNSET TBLPROPERTIES" : "SET TBLPROPERTIES";
    }

    @Override
    public void applyTo(SchemaEditor editor, FieldIds ids) {
      editor.setTableProperty(key, value);
    }
  }

  /**
   * Adds a column at the end of the table, or a field at the end of a struct.
   *
   * @param parent the path of the struct, or empty for the table
   * @param initialDefault what the rows that are already there read as
   */
  record AddColumn(List<String> parent, Field field, @Nullable Value initialDefault)
      implements DefinitionChange {
    @Override
    public String clause() {
      return "ADD COLUMNS";
    }

    @Override
    public void applyTo(SchemaEditor editor, FieldIds ids) {
      editor.add(
          parent,
          ids.assignTo(field),
          initialDefault == null ? null : ColumnDefaults.stored(field, initialDefault));
    }
  }

  /** Drops a column. Its values stay in the files until they are compacted. */
  record DropColumn(List<String> path) implements DefinitionChange {
    @Override
    public String clause() {
      return "DROP COLUMNS";
    }

    @Override
    public void applyTo(SchemaEditor editor, FieldIds ids) {
      editor.drop(path);
    }
  }

  /** Renames a column. Files know it by its id, so none is rewritten. */
  record RenameColumn(List<String> path, String name) implements DefinitionChange {
    @Override
    public String clause() {
      return "RENAME COLUMN";
    }

    @Override
    public void applyTo(SchemaEditor editor, FieldIds ids) {
      editor.rename(path, name);
    }
  }

  /** Widens a column to the type of {@code wanted}, whose collation must be the same. */
  record ChangeType(List<String> path, Field wanted) implements DefinitionChange {
    @Override
    public void applyTo(SchemaEditor editor, FieldIds ids) {
      Field old = editor.find(path);
      if (typeWithoutIds(old).equals(typeWithoutIds(wanted))
          && Objects.equals(
              old.properties().get(Field.COLLATION), wanted.properties().get(Field.COLLATION))) {
        return;
      } else if (old.isCollated() || wanted.isCollated()) {
        throw unsupported("a change of collation");
      }
      editor.widen(path, wanted.type());
    }

    private static Type typeWithoutIds(Field field) {
      return new FieldIds(1).assignTo(field).type();
    }
  }

  /** Puts a column after one of its siblings or, given null, first. */
  record MoveColumn(List<String> path, @Nullable String after) implements DefinitionChange {
    @Override
    public void applyTo(SchemaEditor editor, FieldIds ids) {
      editor.move(path, after);
    }
  }

  /** Takes NOT NULL off a column. */
  record AllowNulls(List<String> path) implements DefinitionChange {
    @Override
    public void applyTo(SchemaEditor editor, FieldIds ids) {
      editor.allowNulls(path);
    }
  }

  /** Changes the properties of a column, where an engine keeps its comment and its default. */
  record EditColumnProperties(List<String> path, UnaryOperator<Map<String, String>> edit)
      implements DefinitionChange {
    @Override
    public void applyTo(SchemaEditor editor, FieldIds ids) {
      editor.setProperties(path, edit.apply(editor.find(path).properties()));
    }
  }

  /** The error for a change that no table can make. */
  static CarbyneException unsupported(String change) {
    return new CarbyneException(
        ErrorCode.UNSUPPORTED,
        "ALTER TABLE does not support %s for Carbyne tables. Copy the rows to a new table."
            .formatted(change));
  }
}
