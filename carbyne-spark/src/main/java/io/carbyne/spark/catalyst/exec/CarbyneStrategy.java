package io.carbyne.spark.catalyst.exec;

import io.carbyne.core.plan.PartialScanNode;
import io.carbyne.core.plan.Plan;
import io.carbyne.spark.catalyst.scan.ScanRelation;
import io.carbyne.spark.catalyst.shim.Scala;
import io.carbyne.spark.read.CarbyneScan;
import io.carbyne.spark.read.PlannedScan;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.ReturnAnswer;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.SparkStrategy;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2ScanRelation;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Strategy;
import scala.collection.immutable.Seq;

/**
 * Chooses where each of the core's scans runs. A query over few rows or few partial results ends on
 * the driver, with no shuffle and often no job. Many partial results are merged by the core in
 * tasks. Every other scan runs in Spark's own node for data sources.
 */
public final class CarbyneStrategy extends SparkStrategy {
  private static final long MAX_PARTIALS = 100_000;

  private final SparkSession spark;

  public CarbyneStrategy(SparkSession spark) {
    this.spark = spark;
  }

  @Override
  public Seq<SparkPlan> apply(LogicalPlan plan) {
    LogicalPlan query = plan instanceof ReturnAnswer root ? root.child() : plan;
    List<LogicalPlan> steps = new ArrayList<>();
    LogicalPlan leaf = query;
    for (; LastSteps.isStep(leaf); leaf = leaf.children().head()) {
      steps.add(leaf);
    }
    if (!(leaf instanceof DataSourceV2ScanRelation relation
        && relation.scan() instanceof PlannedScan scan)) {
      return Scala.seq(List.of());
    }
    Optional<Plan> onDriver =
        scan instanceof CarbyneScan tasks && !hasFewPartials(tasks, steps)
            ? Optional.empty()
            : LastSteps.onDriver(query, DriverPlanExec.maxResultBytes());
    if (onDriver.isPresent()) {
      return Scala.seq(List.of(new DriverPlanExec(new CorePlanExec.Query(query, onDriver.get()))));
    }
    Optional<SparkPlan> shuffled =
        scan.leaf() instanceof PartialScanNode
            ? new ShuffledSteps(spark).plan(plan)
            : Optional.empty();
    if (shuffled.isPresent()) {
      return Scala.seq(List.of(shuffled.get()));
    } else if (plan instanceof ReturnAnswer
        || !steps.stream().allMatch(step -> step instanceof Project || step instanceof Filter)) {
      return Scala.seq(List.of());
    }
    // Spark plans a scan together with the projections and filters above it, and would not ask
    // again.
    if (scan instanceof CarbyneScan shared) {
      return new DataSourceV2Strategy((org.apache.spark.sql.classic.SparkSession) spark)
          .apply(
              over(
                  query, ScanRelation.withScan(relation, shared.copyFor(CarbyneScan.Use.PRIVATE))));
    }
    SparkPlan input = planLater(query.children().head());
    return Scala.seq(
        List.of(
            query instanceof Project project
                ? new ProjectExec(project.projectList(), input)
                : new FilterExec(((Filter) query).condition(), input)));
  }

  /** The same chain of steps over another leaf. */
  static LogicalPlan over(LogicalPlan steps, LogicalPlan leaf) {
    return steps.transformUp(Scala.rewrite(node -> node.children().isEmpty() ? leaf : node));
  }

  private boolean hasFewPartials(CarbyneScan scan, List<LogicalPlan> steps) {
    return steps.stream().anyMatch(Aggregate.class::isInstance)
        && scan.mayMergeOnDriver()
        && scan.leaf() instanceof PartialScanNode partials
        && partials.likelyGivesAtMost(MAX_PARTIALS, spark.sparkContext().defaultParallelism());
  }
}
