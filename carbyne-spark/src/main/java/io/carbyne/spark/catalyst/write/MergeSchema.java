package io.carbyne.spark.catalyst.write;

import io.carbyne.core.meta.DefinitionChange;
import io.carbyne.core.meta.SchemaMerge;
import io.carbyne.format.CarbyneException;
import io.carbyne.spark.catalog.TableName;
import io.carbyne.spark.catalyst.scan.Relations;
import io.carbyne.spark.catalyst.shim.Scala;
import io.carbyne.spark.data.IncomingColumn;
import io.carbyne.spark.options.TableOptions;
import io.carbyne.spark.options.WriteOptions;
import io.carbyne.spark.table.SparkTable;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.UnresolvedRelation;
import org.apache.spark.sql.catalyst.plans.logical.InsertIntoStatement;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.V2WriteCommand;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;

/**
 * The option {@code mergeSchema}. It gives a write the table as it will be, with the new and wider
 * columns of its rows, before Spark compares the two.
 */
public final class MergeSchema {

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
    List<DefinitionChange> changes =
        SchemaMerge.changesFor(
            table.definition(),
            IncomingColumn.allOf(write.query().schema().asNullable()),
            write.isByName());
    return changes.isEmpty()
        ? plan
        : (LogicalPlan)
            write.withNewTable(
                DataSourceV2Relation.create(
                    table.evolvedBy(changes), target.catalog(), target.identifier()));
  }

  private static Optional<DataSourceV2Relation> targetOf(SparkSession spark, V2WriteCommand write) {
    if (write.table() instanceof UnresolvedRelation named) {
      return Relations.named(spark, Scala.list(named.multipartIdentifier()));
    }
    return write.table() instanceof DataSourceV2Relation relation
        ? Optional.of(relation)
        : Optional.empty();
  }
}
