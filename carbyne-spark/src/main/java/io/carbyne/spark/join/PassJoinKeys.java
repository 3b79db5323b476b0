package io.carbyne.spark.join;

import io.carbyne.core.join.KeyTransfer;
import io.carbyne.spark.data.SparkTasks;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.catalyst.trees.TreePattern;

/**
 * Gives each scan the keys that its joins will keep. Spark's own runtime filters reach only across
 * one broadcast join, and come too late for it to choose its joins by what is left.
 */
public final class PassJoinKeys extends Rule<LogicalPlan> {
  private final SparkSession spark;

  public PassJoinKeys(SparkSession spark) {
    this.spark = spark;
  }

  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    // A stream's state outlives the keys of one batch.
    if (plan.isStreaming()
        || !conf().dynamicPartitionPruningEnabled()
        || !(plan.containsPattern(TreePattern.JOIN())
            || plan.containsPattern(TreePattern.EXISTS_SUBQUERY())
            || plan.containsPattern(TreePattern.IN_SUBQUERY()))) {
      return plan;
    }
    JoinGraph graph = new JoinGraph();
    Flow whole = graph.walk(plan);
    if (graph.links().isEmpty()) {
      return plan;
    }
    return SparkTasks.unwrapping(
        () -> {
          KeyTransfer.run(graph.links(), SparkTasks.of(spark));
          return whole.plan().get();
        });
  }
}
