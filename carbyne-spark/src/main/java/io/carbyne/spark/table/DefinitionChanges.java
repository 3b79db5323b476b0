package io.carbyne.spark.table;

import io.carbyne.core.meta.ColumnDefaults;
import io.carbyne.core.meta.DefinitionChange;
import io.carbyne.core.meta.TableProperties;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Value;
import io.carbyne.spark.carbondata.IgnoredProperties;
import io.carbyne.spark.data.NewFields;
import io.carbyne.spark.data.SparkTypes;
import io.carbyne.spark.data.SparkValues;
import java.util.ArrayList;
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
import org.jspecify.annotations.Nullable;

/**
 * Translates Spark's changes to a table into the core's, which decides whether they can be made.
 */
public final class DefinitionChanges {
  private static final String COMMENT = "comment";
  private static final String EXISTS_DEFAULT = "EXISTS_DEFAULT";

  private DefinitionChanges() {}

  public static List<DefinitionChange> of(List<TableChange> changes) {
    IgnoredProperties.warn(
        changes.stream()
            .filter(TableChange.SetProperty.class::isInstance)
            .map(change -> ((TableChange.SetProperty) change).property())
            .toList());
    return changes.stream().flatMap(change -> translate(change).stream()).toList();
  }

  private static List<DefinitionChange> translate(TableChange change) {
    if (change instanceof TableChange.SetProperty set) {
      return setProperty(set.property(), set.value());
    } else if (change instanceof TableChange.RemoveProperty remove) {
      return setProperty(remove.property(), null);
    } else if (change instanceof TableChange.ClusterBy cluster) {
      return setProperty(
          TableProperties.CLUSTER_COLUMNS,
          LayoutClauses.names(List.of(cluster.clusteringColumns())));
    } else if (change instanceof TableChange.AddColumn add) {
      return addColumn(add, List.of(add.fieldNames()));
    } else if (change instanceof TableChange.ColumnChange column) {
      return List.of(changeColumn(column, List.of(column.fieldNames())));
    }
    throw DefinitionChange.unsupported(change.getClass().getSimpleName());
  }

  private static List<DefinitionChange> setProperty(String key, @Nullable String value) {
    if (key.equals(TableCatalog.PROP_LOCATION)) {
      throw CarbyneException.invalid(
          "A table's location cannot change. Create an external table at the new place.");
    }
    return IgnoredProperties.includes(key)
        ? List.of()
        : List.of(new DefinitionChange.SetProperty(key, value));
  }

  private static DefinitionChange changeColumn(TableChange.ColumnChange change, List<String> path) {
    if (change instanceof TableChange.DeleteColumn) {
      return new DefinitionChange.DropColumn(path);
    } else if (change instanceof TableChange.RenameColumn rename) {
      return new DefinitionChange.RenameColumn(path, rename.newName());
    } else if (change instanceof TableChange.UpdateColumnType update) {
      return new DefinitionChange.ChangeType(path, field(path, update.newDataType(), true));
    } else if (change instanceof TableChange.UpdateColumnPosition move) {
      return move(path, move.position());
    } else if (change instanceof TableChange.UpdateColumnNullability update && update.nullable()) {
      return new DefinitionChange.AllowNulls(path);
    } else if (change instanceof TableChange.UpdateColumnComment update) {
      return setComment(path, update.newComment());
    } else if (change instanceof TableChange.UpdateColumnDefaultValue update) {
      return setDefault(path, update.newCurrentDefault());
    }
    throw DefinitionChange.unsupported(change.getClass().getSimpleName());
  }

  private static List<DefinitionChange> addColumn(TableChange.AddColumn add, List<String> path) {
    Field field = field(path, add.dataType(), add.isNullable());
    ColumnDefaultValue given = add.defaultValue();
    List<DefinitionChange> changes = new ArrayList<>();
    changes.add(
        new DefinitionChange.AddColumn(
            path.subList(0, path.size() - 1), field, initialDefault(field, given)));
    if (given != null) {
      changes.add(setDefault(path, given));
    }
    if (add.comment() != null) {
      changes.add(setComment(path, add.comment()));
    }
    if (add.position() != null) {
      changes.add(move(path, add.position()));
    }
    return changes;
  }

  private static @Nullable Value initialDefault(Field field, @Nullable ColumnDefaultValue given) {
    Object value = given == null ? null : given.getValue().value();
    if (value == null) {
      return null;
    }
    ColumnDefaults.requireAtomic(field);
    return SparkValues.toValue(value, field.type());
  }

  private static Field field(List<String> path, DataType type, boolean nullable) {
    return new NewFields(1)
        .field(new StructField(path.get(path.size() - 1), type, nullable, Metadata.empty()));
  }

  private static DefinitionChange move(List<String> path, TableChange.ColumnPosition position) {
    return new DefinitionChange.MoveColumn(
        path, position instanceof TableChange.After after ? after.column() : null);
  }

  private static DefinitionChange setComment(List<String> path, String comment) {
    return editMetadata(path, metadata -> metadata.putString(COMMENT, comment));
  }

  /**
   * Sets or drops a default. Spark needs both metadata keys, although the core supplies the value
   * for older rows.
   */
  private static DefinitionChange setDefault(List<String> path, @Nullable DefaultValue value) {
    return editMetadata(
        path,
        metadata ->
            value == null
                ? metadata.remove(ColumnDefaults.CURRENT_DEFAULT).remove(EXISTS_DEFAULT)
                : metadata
                    .putString(ColumnDefaults.CURRENT_DEFAULT, value.getSql())
                    .putString(EXISTS_DEFAULT, "NULL"));
  }

  private static DefinitionChange editMetadata(
      List<String> path, UnaryOperator<MetadataBuilder> edit) {
    return new DefinitionChange.EditColumnProperties(
        path,
        properties ->
            SparkTypes.withMetadata(
                properties,
                edit.apply(new MetadataBuilder().withMetadata(SparkTypes.metadata(properties)))
                    .build()));
  }
}
