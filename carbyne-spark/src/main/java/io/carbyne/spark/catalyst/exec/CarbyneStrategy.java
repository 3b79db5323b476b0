package io.carbyne.spark.catalyst.exec;

import io.carbyne.core.connect.Planner;
import io.carbyne.core.plan.PartialScanNode;
import io.carbyne.spark.catalyst.pipeline.Translation;
import io.carbyne.spark.catalyst.scan.ScanRelation;
import io.carbyne.spark.catalyst.shim.Scala;
import io.carbyne.spark.read.CarbyneScan;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.ReturnAnswer;
import org.apache.spark.sql.catalyst.plans.logical.Sort;
import org.apache.spark.sql.catalyst.plans.logical.Window;
import org.apache.spark.sql.catalyst.plans.logical.WindowGroupLimit;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.PlanLater;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.SparkPlanner;
import org.apache.spark.sql.execution.SparkStrategy;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2ScanRelation;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Strategy;
import scala.collection.immutable.Seq;

/**
 * Chooses where each part of a query runs. A query over few rows or few partial results of one
 * table ends on the driver, with no shuffle and often no job. Other joins and aggregates run as the
 * core's pipelines. Every other scan runs in Spark's own node for data sources.
 */
public final class CarbyneStrategy extends SparkStrategy {
  private static final long MAX_PARTIALS = 100_000;

  /** One task sorts this many rows sooner than Spark would shuffle them among several. */
  private static final long MAX_ROWS_FOR_ONE_TASK = 100_000;

  private final SparkSession spark;

  public CarbyneStrategy(SparkSession spark) {
    this.spark = spark;
  }

  @Override
  public Seq<SparkPlan> apply(LogicalPlan plan) {
    LogicalPlan query = plan instanceof ReturnAnswer root ? root.child() : plan;
    boolean isRoot = plan instanceof ReturnAnswer;
    List<LogicalPlan> steps = new ArrayList<>();
    LogicalPlan leaf = query;
    for (; Translation.isDriverStep(leaf); leaf = leaf.children().head()) {
      steps.add(leaf);
    }
    Optional<DataSourceV2ScanRelation> scan =
        leaf instanceof DataSourceV2ScanRelation relation && ScanRelation.isOurs(leaf)
            ? Optional.of(relation)
            : Optional.empty();
    Optional<SparkPlan> planned =
        scan.filter(
                found ->
                    !(found.scan() instanceof CarbyneScan tasks) || hasFewPartials(tasks, steps))
            .flatMap(found -> Translation.onDriver(query, isRoot))
            .<SparkPlan>map(core -> new DriverPlanExec(new CorePlanExec.Query(query, core, false)))
            .or(
                () ->
                    Translation.inTasks(query, isRoot)
                        .map(core -> PipelineExec.of(new CorePlanExec.Query(query, core, false))))
            .or(() -> sortedByOneTask(plan));
    if (planned.isPresent()) {
      return Scala.seq(List.of(planned.get()));
    }
    if (plan instanceof Join join) {
      BucketedScans.note(join, spark.sessionState().planner());
    }
    return scan.isPresent()
            && !isRoot
            && steps.stream().allMatch(step -> step instanceof Project || step instanceof Filter)
        ? bySpark(query, scan.get())
        : Scala.seq(List.of());
  }

  /** Spark's sort or window needs no shuffle if the pipelines beneath it end in one task. */
  private Optional<SparkPlan> sortedByOneTask(LogicalPlan plan) {
    SparkPlanner planner = spark.sessionState().planner();
    SparkStrategy own =
        plan instanceof Sort sort && sort.global()
            ? planner.BasicOperators()
            : plan instanceof Window
                ? planner.Window()
                : plan instanceof WindowGroupLimit ? planner.WindowGroupLimit() : null;
    if (own == null) {
      return Optional.empty();
    }
    LogicalPlan input = plan.children().head();
    return Translation.inTasks(input, true)
        .map(
            core -> {
              boolean few = Planner.likelyRows(core.plan()) <= MAX_ROWS_FOR_ONE_TASK;
              SparkPlan pipelines = PipelineExec.of(new CorePlanExec.Query(input, core, few));
              pipelines.setLogicalLink(input);
              return own.apply(plan)
                  .head()
                  .transformUp(Scala.rewrite(node -> node instanceof PlanLater ? pipelines : node));
            });
  }

  private Seq<SparkPlan> bySpark(LogicalPlan query, DataSourceV2ScanRelation relation) {
    // Spark plans a scan together with the projections and filters above it, and would not ask
    // again.
    if (relation.scan() instanceof CarbyneScan shared) {
      return new DataSourceV2Strategy((org.apache.spark.sql.classic.SparkSession) spark)
          .apply(over(query, BucketedScans.withOwnScan(relation, shared)));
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
