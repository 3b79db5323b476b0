package io.carbyne.spark;

import io.carbyne.spark.change.TableChanges;
import io.carbyne.spark.data.Scala;
import io.carbyne.spark.rules.CastText;
import io.carbyne.spark.rules.CreateTables;
import io.carbyne.spark.rules.DataFrameWrites;
import io.carbyne.spark.rules.Overwrites;
import io.carbyne.spark.rules.Relations;
import io.carbyne.spark.sql.DeltaStatements;
import io.carbyne.spark.sql.ShowNestedLengths;
import io.carbyne.spark.sql.SparkStatements;
import io.carbyne.spark.table.UncheckedTarget;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.NamedRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.V2WriteCommand;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import org.jspecify.annotations.Nullable;

/**
 * The rules that must see a plan before Spark resolves it. With Hive support, Spark 4.1.2 leaves
 * out such rules, so there they run on what the parser returns, and on a DataFrame's plan as it
 * resolves.
 */
final class EarlyRules extends Rule<LogicalPlan> {
  private final List<Rule<LogicalPlan>> rules;

  EarlyRules(SparkSession spark) {
    rules =
        List.of(
            new DataFrameWrites(spark),
            new CreateTables(spark),
            new SparkStatements(spark),
            new ShowNestedLengths(spark),
            new DeltaStatements(spark),
            new Overwrites.Mark(),
            // Spark resolves a DataFrame's insert before a later rule could see it.
            new CastText(),
            new TableChanges(spark));
  }

  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    for (Rule<LogicalPlan> rule : rules) {
      plan = rule.apply(plan);
    }
    return plan;
  }

  static LogicalPlan afterParsing(SparkSession spark, LogicalPlan plan) {
    return areLeftOut(spark) ? new EarlyRules(spark).apply(plan) : plan;
  }

  /** Those that a DataFrame's plan needs, since no parser sees it. */
  static final class WhileResolving extends Rule<LogicalPlan> {
    private final SparkSession spark;

    // The analyzer that can tell is still being built.
    private @Nullable Boolean needed;

    WhileResolving(SparkSession spark) {
      this.spark = spark;
    }

    @Override
    public LogicalPlan apply(LogicalPlan plan) {
      if (needed == null) {
        needed = areLeftOut(spark);
      }
      if (!needed) {
        return plan;
      }
      plan = plan.resolveOperators(Scala.rewrite(WhileResolving::withItsTable));
      plan = new DataFrameWrites(spark).apply(plan);
      return new Overwrites.Mark().apply(new CreateTables(spark).apply(plan));
    }

    /** A write's table is not among its children, so no walk of the plan comes to it. */
    private static LogicalPlan withItsTable(LogicalPlan plan) {
      if (plan instanceof DataSourceV2Relation relation
          && relation.table() instanceof UncheckedTarget target) {
        return Relations.over(target.table(), relation);
      } else if (plan instanceof V2WriteCommand write
          && write.table() instanceof DataSourceV2Relation relation) {
        return (LogicalPlan) write.withNewTable((NamedRelation) withItsTable(relation));
      }
      return plan;
    }
  }

  /** Whether the session has Carbyne's rules, but runs them only after Spark's own. */
  static boolean runLate(SparkSession spark) {
    return areLeftOut(spark)
        && Scala.list(spark.sessionState().analyzer().extendedResolutionRules()).stream()
            .anyMatch(WhileResolving.class::isInstance);
  }

  private static boolean areLeftOut(SparkSession spark) {
    return Scala.list(spark.sessionState().analyzer().hintResolutionRules()).stream()
        .noneMatch(EarlyRules.class::isInstance);
  }
}
