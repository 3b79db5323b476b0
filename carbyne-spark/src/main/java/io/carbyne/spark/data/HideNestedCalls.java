package io.carbyne.spark.data;

import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.KnownNotNull;
import org.apache.spark.sql.catalyst.expressions.KnownNullable;
import org.apache.spark.sql.catalyst.expressions.Not;
import org.apache.spark.sql.catalyst.expressions.Or;
import org.apache.spark.sql.catalyst.expressions.TaggingExpression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.RowLevelWrite;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.types.DataTypes;

/**
 * Keeps Spark from offering a source those calls of our Boolean functions that stand inside another
 * expression, as in {@code if(NOT TEXT_MATCH(...), 1, 0)}. Spark 4.1 fails an assertion when it
 * translates such a call, and no scan would take it.
 */
public final class HideNestedCalls extends Rule<LogicalPlan> {
  private final Class<?> nodes;

  private HideNestedCalls(Class<?> nodes) {
    this.nodes = nodes;
  }

  public static void addTo(SparkSessionExtensions extensions) {
    // As late as can be, since simplifying a query may bring a call to where a scan takes it.
    extensions.injectPreCBORule(spark -> new HideNestedCalls(LogicalPlan.class));
    // Spark offers a DELETE's condition before that.
    extensions.injectOptimizerRule(spark -> new HideNestedCalls(RowLevelWrite.class));
  }

  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    return plan.transformUp(
        Scala.rewrite(
            node -> nodes.isInstance(node) ? node.mapExpressions(HideNestedCalls::in) : node));
  }

  /** Leaves the calls that only AND, OR and NOT join, which Spark translates one by one. */
  public static Expression in(Expression expression) {
    if (!expression.exists(HideNestedCalls::isBooleanCall)) {
      return expression;
    } else if (expression instanceof And || expression instanceof Or || expression instanceof Not) {
      return expression.mapChildren(HideNestedCalls::in);
    }
    return expression instanceof TaggingExpression
        ? expression
        : expression.mapChildren(HideNestedCalls::hideAll);
  }

  private static boolean isBooleanCall(Expression expression) {
    return expression instanceof NamedCall call && call.dataType().equals(DataTypes.BooleanType);
  }

  /** These tags change no value, and Spark has no translation for them or what is in them. */
  private static Expression hideAll(Expression expression) {
    if (isBooleanCall(expression)) {
      return expression.nullable() ? new KnownNullable(expression) : new KnownNotNull(expression);
    }
    return expression instanceof TaggingExpression
        ? expression
        : expression.mapChildren(HideNestedCalls::hideAll);
  }
}
