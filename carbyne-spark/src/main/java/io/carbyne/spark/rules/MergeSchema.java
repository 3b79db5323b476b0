package io.carbyne.spark.rules;

import io.carbyne.core.meta.TableDefinition;
import io.carbyne.format.CarbyneException;
import io.carbyne.spark.data.Scala;
import io.carbyne.spark.data.SparkTypes;
import io.carbyne.spark.options.TableOptions;
import io.carbyne.spark.options.WriteOptions;
import io.carbyne.spark.sql.TableName;
import io.carbyne.spark.table.DefinitionChanges;
import io.carbyne.spark.table.SparkTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.UnresolvedRelation;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.plans.logical.InsertIntoStatement;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.V2WriteCommand;
import org.apache.spark.sql.connector.catalog.TableChange;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * The option {@code mergeSchema}. It gives a write the table as it will be, with the new and wider
 * columns of its rows, before Spark compares the two.
 */
public final class MergeSchema {
  private final List<TableChange> changes = new ArrayList<>();

  private MergeSchema() {}

  /** The plan as it is, unless it is a write with that option whose rows need such columns. */
  public static LogicalPlan rewrite(SparkSession spark, LogicalPlan plan) {
    if (plan instanceof InsertIntoStatement insert
        && insert.table() instanceof UnresolvedRelation named
        && named.options().containsKey(TableOptions.MERGE_SCHEMA)
        && TableName.find(spark, Scala.list(named.multipartIdentifier())).isPresent()) {
      throw CarbyneException.invalid(
          "%s is an option of DataFrames. In SQL, use MERGE WITH SCHEMA EVOLUTION, or ALTER TABLE.",
          TableOptions.MERGE_SCHEMA);
    }
    if (!(plan instanceof V2WriteCommand write)
        || !write.query().resolved()
        || Relations.optionsOf(write).keySet().stream()
            .noneMatch(TableOptions.MERGE_SCHEMA::equalsIgnoreCase)) {
      return plan;
    }
    DataSourceV2Relation target = targetOf(spark, write).orElse(null);
    if (target == null
        || !(target.table() instanceof SparkTable table)
        || !new WriteOptions(Relations.optionsOf(write)).mergesSchema()) {
      return plan;
    }
    List<TableChange> changes = new MergeSchema().changesFor(write, table.definition());
    return changes.isEmpty()
        ? plan
        : (LogicalPlan)
            write.withNewTable(
                DataSourceV2Relation.create(
                    table.evolvedBy(DefinitionChanges.of(changes)),
                    target.catalog(),
                    target.identifier()));
  }

  private static Optional<DataSourceV2Relation> targetOf(SparkSession spark, V2WriteCommand write) {
    if (write.table() instanceof UnresolvedRelation named) {
      return TableName.relation(spark, Scala.list(named.multipartIdentifier()));
    }
    return write.table() instanceof DataSourceV2Relation relation
        ? Optional.of(relation)
        : Optional.empty();
  }

  private List<TableChange> changesFor(V2WriteCommand write, TableDefinition table) {
    StructType current = SparkTypes.of(table.schema());
    StructField[] given = write.query().schema().asNullable().fields();
    for (int i = 0; i < given.length; i++) {
      String name =
          write.isByName() || i >= current.size() ? given[i].name() : current.apply(i).name();
      // Old files are found by their partition's value in its present type.
      if (table.partitioning().stream()
          .noneMatch(level -> level.column().name().equalsIgnoreCase(name))) {
        compareField(List.of(), current, name, given[i].dataType());
      }
    }
    return changes;
  }

  private void compareField(List<String> parent, StructType current, String name, DataType given) {
    Stream.of(current.fields())
        .filter(field -> field.name().equalsIgnoreCase(name))
        .findAny()
        .ifPresentOrElse(
            field -> compare(child(parent, field.name()), field.dataType(), given),
            () ->
                changes.add(
                    TableChange.addColumn(child(parent, name).toArray(String[]::new), given)));
  }

  private void compare(List<String> path, DataType current, DataType given) {
    if (current instanceof StructType old && given instanceof StructType struct) {
      Stream.of(struct.fields())
          .forEach(field -> compareField(path, old, field.name(), field.dataType()));
    } else if (current instanceof ArrayType old && given instanceof ArrayType array) {
      compare(child(path, "element"), old.elementType(), array.elementType());
    } else if (current instanceof MapType old && given instanceof MapType map) {
      compare(child(path, "value"), old.valueType(), map.valueType());
    } else if (current instanceof NumericType
        && given instanceof NumericType
        && !Cast.canUpCast(given, current)) {
      // Where no wider type holds both, the change is refused, and no digit is cut off.
      changes.add(TableChange.updateColumnType(path.toArray(String[]::new), given));
    }
  }

  private static List<String> child(List<String> parent, String name) {
    return Stream.concat(parent.stream(), Stream.of(name)).toList();
  }
}
