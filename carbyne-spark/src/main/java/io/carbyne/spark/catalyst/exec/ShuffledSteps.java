package io.carbyne.spark.catalyst.exec;

import io.carbyne.core.connect.Planner;
import io.carbyne.spark.catalyst.expr.Aliases;
import io.carbyne.spark.catalyst.shim.Scala;
import io.carbyne.spark.data.SparkTasks;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.planning.PhysicalAggregation$;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.LocalLimit;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Sort;
import org.apache.spark.sql.execution.PlanLater;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.TakeOrderedAndProjectExec;
import org.apache.spark.sql.types.DataTypes;
import scala.Option;

/** Finds the aggregates of many partial results that the core can merge in tasks. */
record ShuffledSteps(SparkSession spark) {
  Optional<SparkPlan> plan(LogicalPlan plan) {
    return plan instanceof Aggregate aggregate ? groups(aggregate) : firstGroups(plan);
  }

  /**
   * The core gives the keys and each function's value. Spark's generated code does what is left.
   */
  private Optional<SparkPlan> groups(Aggregate aggregate) {
    return Scala.optional(PhysicalAggregation$.MODULE$.unapply(aggregate))
        .flatMap(
            parts -> {
              List<NamedExpression> columns = Scala.list(parts._1());
              for (AggregateExpression call : Scala.list(parts._2())) {
                columns.add(Aliases.as(call, call.resultAttribute()));
              }
              Aggregate bare =
                  new Aggregate(
                      aggregate.groupingExpressions(),
                      Scala.seq(columns),
                      aggregate.child(),
                      aggregate.hint());
              return inTasks(bare).map(groups -> new ProjectExec(parts._3(), groups));
            });
  }

  /** Under ORDER BY with LIMIT, each task gives Spark only its own first groups. */
  private Optional<SparkPlan> firstGroups(LogicalPlan plan) {
    for (SparkPlan limit : Scala.list(spark.sessionState().planner().SpecialLimits().apply(plan))) {
      if (limit instanceof TakeOrderedAndProjectExec top
          && top.child() instanceof PlanLater groups) {
        LogicalPlan first =
            new LocalLimit(
                Literal.create(top.limit(), DataTypes.IntegerType),
                new Sort(top.sortOrder(), true, groups.plan(), Option.empty()));
        return inTasks(first).map(child -> top.withNewChildren(Scala.seq(List.of(child))));
      }
    }
    return Optional.empty();
  }

  private Optional<SparkPlan> inTasks(LogicalPlan steps) {
    Planner planner = new Planner(SparkTasks.of(spark));
    return LastSteps.inTasks(steps)
        .map(planner::optimize)
        .filter(core -> planner.shuffle(core).isPresent())
        .map(core -> new ShuffledPlanExec(new CorePlanExec.Query(steps, core)));
  }
}
