package io.carbyne.spark.change;

import io.carbyne.core.meta.TableDefinition;
import io.carbyne.core.scan.RowSet;
import io.carbyne.core.txn.Overwrite;
import io.carbyne.core.txn.Partitions;
import io.carbyne.core.txn.RowChange;
import io.carbyne.core.txn.Transaction;
import io.carbyne.format.filter.Filter;
import io.carbyne.spark.data.Serialized;
import io.carbyne.spark.data.SparkTasks;
import io.carbyne.spark.table.SparkTable;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.DeleteFromTable;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.connector.write.WriterCommitMessage;
import org.apache.spark.sql.execution.CommandExecutionMode;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import scala.Option;

/** Runs a DELETE only to learn its rows, which an overwrite then removes in its own commit. */
final class RowSearch extends ChangeJob {
  private final TableDefinition definition;
  private Overwrite found = new Overwrite.Rows(new RowSet());

  private RowSearch(Transaction transaction) {
    super(new RowChange(transaction, RowChange.Kind.DELETE));
    definition = transaction.definition();
  }

  /** The rows that meet a condition, whose columns go by name, when the transaction began. */
  static Overwrite find(
      SparkSession spark, SparkTable table, Expression condition, Transaction transaction) {
    RowSearch search = new RowSearch(transaction);
    ChangeTarget target = new ChangeTarget(table.at(transaction.readable()), search);
    LogicalPlan delete =
        new DeleteFromTable(
            DataSourceV2Relation.create(target, Option.empty(), Option.empty()), condition);
    spark.sessionState().executePlan(delete, CommandExecutionMode.ALL()).assertCommandExecuted();
    return search.found;
  }

  /** Whole partitions are chosen at the commit, so overwrites of different ones never conflict. */
  @Override
  void deleteWhere(Filter filter) {
    found =
        Partitions.passing(definition, filter)
            .<Overwrite>map(Overwrite.Chosen::new)
            .orElseGet(
                () ->
                    new Overwrite.Rows(
                        change.rowsPassing(filter, SparkTasks.of(SparkSession.active()))));
  }

  @Override
  public void commit(WriterCommitMessage[] messages) {
    RowSet rows = new RowSet();
    Serialized.openAll(messages, ChangeWriter.Output.class)
        .forEach(output -> rows.addAll(output.deleted()));
    found = new Overwrite.Rows(rows);
  }
}
