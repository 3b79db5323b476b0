package io.carbyne.spark.table;

import io.carbyne.core.log.Snapshot;
import io.carbyne.core.meta.SchemaEditor;
import io.carbyne.core.meta.TableDefinition;
import io.carbyne.core.txn.Table;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import io.carbyne.format.type.Field;
import io.carbyne.spark.data.NewFields;
import io.carbyne.spark.data.SparkTypes;
import io.carbyne.spark.data.SparkValues;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.connector.catalog.ColumnDefaultValue;
import org.apache.spark.sql.connector.catalog.DefaultValue;
import org.apache.spark.sql.connector.catalog.TableCatalog;
import org.apache.spark.sql.connector.catalog.TableChange;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.MetadataBuilder;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Applies the changes of one ALTER TABLE, as one commit. */
public final class Alteration {
  private static final String COMMENT = "comment";
  private static final String CURRENT_DEFAULT = "CURRENT_DEFAULT";
  private static final String EXISTS_DEFAULT = "EXISTS_DEFAULT";

  private final NewFields newFields;
  private SchemaEditor editor;

  private Alteration(Snapshot base) {
    newFields = new NewFields(base.nextFieldId());
    editor = new SchemaEditor(base.definition());
  }

  public static void commit(Table table, List<TableChange> changes) {
    Definitions.warnOfAutomatic(
        changes.stream()
            .filter(TableChange.SetProperty.class::isInstance)
            .map(change -> ((TableChange.SetProperty) change).property())
            .toList());
    table.commit("ALTER TABLE", draft -> draft.define(applied(draft.base(), changes)));
  }

  /** The definition that the changes would give, for a write to commit together with its rows. */
  public static TableDefinition applied(Snapshot base, List<TableChange> changes) {
    Alteration alteration = new Alteration(base);
    changes.forEach(alteration::apply);
    return alteration.editor.definition();
  }

  private void apply(TableChange change) {
    if (change instanceof TableChange.SetProperty set) {
      setProperty(set.property(), set.value());
    } else if (change instanceof TableChange.RemoveProperty remove) {
      setProperty(remove.property(), null);
    } else if (change instanceof TableChange.ColumnChange column) {
      changeColumn(column, List.of(column.fieldNames()));
    } else {
      throw unsupported(change.getClass().getSimpleName());
    }
  }

  private void setProperty(String key, @Nullable String value) {
    if (key.equals(TableCatalog.PROP_LOCATION)) {
      throw CarbyneException.invalid(
          "A table's location cannot change. Create an external table at the new place.");
    }
    editor = new SchemaEditor(editor.definition().altered(key, value));
  }

  private void changeColumn(TableChange.ColumnChange change, List<String> path) {
    if (change instanceof TableChange.AddColumn add) {
      add(add, path);
    } else if (change instanceof TableChange.DeleteColumn) {
      editor.drop(path);
    } else if (change instanceof TableChange.RenameColumn rename) {
      editor.rename(path, rename.newName());
    } else if (change instanceof TableChange.UpdateColumnType update) {
      changeType(path, update.newDataType());
    } else if (change instanceof TableChange.UpdateColumnPosition move) {
      move(path, move.position());
    } else if (change instanceof TableChange.UpdateColumnNullability update && update.nullable()) {
      editor.allowNulls(path);
    } else if (change instanceof TableChange.UpdateColumnComment update) {
      editMetadata(path, metadata -> metadata.putString(COMMENT, update.newComment()));
    } else if (change instanceof TableChange.UpdateColumnDefaultValue update) {
      setDefault(path, update.newCurrentDefault());
    } else {
      throw unsupported(change.getClass().getSimpleName());
    }
  }

  private void add(TableChange.AddColumn add, List<String> path) {
    String name = path.get(path.size() - 1);
    Field field =
        newFields.field(new StructField(name, add.dataType(), add.isNullable(), Metadata.empty()));
    ColumnDefaultValue given = add.defaultValue();
    Object initial = given == null ? null : given.getValue().value();
    if (initial instanceof UTF8String text) {
      initial = SparkValues.padded(text, field.type());
    } else if (initial != null && field.type().isNested()) {
      throw CarbyneException.invalid(
          "Column %s is of a nested type, so the rows there can only be null in it. Add it with no"
              + " default, and then set one.",
          name);
    }
    editor.add(
        path.subList(0, path.size() - 1),
        field,
        initial == null ? null : SparkValues.toValue(initial, field.type()));
    if (given != null) {
      setDefault(path, given);
    }
    if (add.comment() != null) {
      editMetadata(path, metadata -> metadata.putString(COMMENT, add.comment()));
    }
    if (add.position() != null) {
      move(path, add.position());
    }
  }

  private void changeType(List<String> path, DataType type) {
    Field old = editor.find(path);
    if (type.equals(SparkTypes.of(old))) {
      return;
    }
    Field changed = newFields.field(new StructField(old.name(), type, true, Metadata.empty()));
    if (old.isCollated() || changed.isCollated()) {
      throw unsupported("a change of collation");
    }
    editor.widen(path, changed.type());
  }

  private void move(List<String> path, TableChange.ColumnPosition position) {
    editor.move(path, position instanceof TableChange.After after ? after.column() : null);
  }

  /** Spark wants both keys, though the core is what gives older rows their value. */
  private void setDefault(List<String> path, @Nullable DefaultValue value) {
    editMetadata(
        path,
        metadata ->
            value == null
                ? metadata.remove(CURRENT_DEFAULT).remove(EXISTS_DEFAULT)
                : metadata
                    .putString(CURRENT_DEFAULT, value.getSql())
                    .putString(EXISTS_DEFAULT, "NULL"));
  }

  private void editMetadata(List<String> path, UnaryOperator<MetadataBuilder> edit) {
    Field field = editor.find(path);
    Metadata edited =
        edit.apply(new MetadataBuilder().withMetadata(SparkTypes.metadata(field))).build();
    editor.setProperties(path, SparkTypes.withMetadata(field.properties(), edited));
  }

  private static CarbyneException unsupported(String change) {
    return new CarbyneException(
        ErrorCode.UNSUPPORTED,
        "ALTER TABLE does not support %s for Carbyne tables. Copy the rows to a new table."
            .formatted(change));
  }
}
