package io.carbyne.spark.catalyst.write;

import io.carbyne.spark.catalyst.shim.Scala;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;

/**
 * Shapes a DataFrame's write by its options, before Spark compares its columns with the table's.
 */
public final class DataFrameWrites extends Rule<LogicalPlan> {
  private final SparkSession spark;
  private final WriterCalls calls;

  public DataFrameWrites(SparkSession spark, WriterCalls calls) {
    this.calls = calls;
    this.spark = spark;
  }

  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    return plan.resolveOperators(
        Scala.rewrite(
            node ->
                MergeSchema.rewrite(
                    spark,
                    PartialOverwrites.rewrite(spark, calls, InsertIntoCatalog.restoreName(node)))));
  }
}
