package io.carbyne.spark.catalyst.driver;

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
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.GlobalLimit;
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
 * the driver, with no shuffle and often no job. Every other scan runs in Spark's own node for data
 * sources.
 */
public final class CarbyneStrategy extends SparkStrategy {
  private static final long MAX_PARTIALS = 100_000;

  /** Under a limit, the driver makes few of Spark's rows from them. */
  private static final long MAX_PARTIALS_UNDER_LIMIT = 4_000_000;

  private final SparkSession spark;

  public CarbyneStrategy(SparkSession spark) {
    this.spark = spark;
  }

  @Override
  public Seq<SparkPlan> apply(LogicalPlan plan) {
    LogicalPlan query = plan instanceof ReturnAnswer root ? root.child() : plan;
    List<LogicalPlan> steps = new ArrayList<>();
    LogicalPlan leaf = query;
    for (; DriverSteps.isStep(leaf); leaf = leaf.children().head()) {
      steps.add(leaf);
    }
    if (!(leaf instanceof DataSourceV2ScanRelation relation
        && relation.scan() instanceof PlannedScan scan)) {
      return Scala.seq(List.of());
    }
    Optional<Plan> onDriver =
        scan instanceof CarbyneScan tasks && !hasFewPartials(tasks, steps)
            ? Optional.empty()
            : DriverSteps.of(query, DriverPlanExec.maxResultBytes());
    if (onDriver.isPresent()) {
      return Scala.seq(
          List.of(new DriverPlanExec(new DriverPlanExec.Query(query, onDriver.get()))));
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
    List<LogicalPlan> aggregates = steps.stream().filter(Aggregate.class::isInstance).toList();
    if (aggregates.isEmpty()
        || !scan.mayMergeOnDriver()
        || !(scan.leaf() instanceof PartialScanNode partials)) {
      return false;
    }
    boolean limited =
        aggregates.size() == 1
            && steps.stream()
                .anyMatch(
                    step ->
                        step instanceof GlobalLimit limit
                            && DriverSteps.count(limit.limitExpr()) <= MAX_PARTIALS)
            && computesNothing(aggregates.get(0).children().head());
    return partials.likelyGivesAtMost(
        limited ? MAX_PARTIALS_UNDER_LIMIT : MAX_PARTIALS,
        spark.sparkContext().defaultParallelism());
  }

  /** Keys that Spark has yet to compute for millions of partial results are work for its tasks. */
  private static boolean computesNothing(LogicalPlan input) {
    return !input.exists(
        node ->
            node instanceof Project
                && node.expressions()
                    .exists(
                        column ->
                            column instanceof Alias alias
                                && !(alias.child() instanceof Attribute)));
  }
}
