package io.carbyne.spark.catalyst;

import io.carbyne.spark.catalyst.change.ChangeRows;
import io.carbyne.spark.catalyst.sql.SparkStatements;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;

/**
 * Rewrites a row change whose table is named by IDENTIFIER(), and so was unknown to the early
 * rules.
 */
final class LateRowChanges extends Rule<LogicalPlan> {
  private final SparkSession spark;

  LateRowChanges(SparkSession spark) {
    this.spark = spark;
  }

  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    return ChangeRows.of(plan).isPresent() ? new SparkStatements(spark).apply(plan) : plan;
  }
}
