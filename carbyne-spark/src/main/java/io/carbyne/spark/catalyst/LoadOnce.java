package io.carbyne.spark.catalyst;

import io.carbyne.spark.catalyst.scan.Relations;
import io.carbyne.spark.catalyst.shim.Scala;
import io.carbyne.spark.table.SparkTable;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.spark.sql.catalyst.QueryPlanningTracker;
import org.apache.spark.sql.catalyst.plans.logical.Command;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;

/**
 * Keeps the tables that an analysis has loaded {@linkplain Freshness fresh} until the next
 * analysis. That spares a statement whose plan runs at once a second look at the log.
 */
final class LoadOnce extends Rule<LogicalPlan> {
  private final AtomicReference<Object> lastAnalysis;

  /** The sessions of an application share the reference. */
  LoadOnce(AtomicReference<Object> lastAnalysis) {
    this.lastAnalysis = lastAnalysis;
  }

  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    // A query's views and subqueries are analyzed apart from it, but with its tracker.
    Object analysis =
        Scala.optional(QueryPlanningTracker.get()).map(Object.class::cast).orElseGet(Object::new);
    lastAnalysis.set(analysis);
    for (DataSourceV2Relation read : Relations.in(plan)) {
      Relations.tableOf(read)
          .flatMap(SparkTable::freshness)
          .ifPresent(
              freshness ->
                  freshness.analyzedBy(
                      analysis,
                      () -> analysis.equals(lastAnalysis.get()),
                      plan instanceof Command));
    }
    return plan;
  }
}
