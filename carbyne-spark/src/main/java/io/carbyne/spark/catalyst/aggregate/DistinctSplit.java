package io.carbyne.spark.catalyst.aggregate;

import io.carbyne.core.expr.Measure;
import io.carbyne.core.plan.PartialMerge;
import io.carbyne.spark.catalyst.expr.AggregateCalls;
import io.carbyne.spark.catalyst.expr.Aliases;
import io.carbyne.spark.catalyst.shim.Scala;
import io.carbyne.spark.data.SparkTypes;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.EvalMode;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.NumericEvalContext;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.expressions.aggregate.Average;
import org.apache.spark.sql.catalyst.expressions.aggregate.Count;
import org.apache.spark.sql.catalyst.expressions.aggregate.Max;
import org.apache.spark.sql.catalyst.expressions.aggregate.Min;
import org.apache.spark.sql.catalyst.expressions.aggregate.Sum;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import scala.Option;

/**
 * Splits an aggregate with DISTINCT into one that removes the repeats and one with no DISTINCT.
 * Spark would do the same in its physical plan, where it is too late for the core to run the first.
 *
 * @param measures the columns of partial results that the other functions merge
 */
record DistinctSplit(Map<Attribute, Measure> measures, PartialMerge merge) {
  /** The aggregate as it is, unless all its DISTINCT functions have the same argument. */
  LogicalPlan apply(Aggregate aggregate) {
    List<AggregateExpression> calls = AggregateCalls.of(aggregate);
    List<AggregateExpression> distinct =
        calls.stream().filter(AggregateExpression::isDistinct).toList();
    if (distinct.isEmpty()) {
      return aggregate;
    }
    Expression argument = distinct.get(0).aggregateFunction().children().head();
    if (!(argument instanceof Attribute value)
        || SparkTypes.isCollated(value.dataType())
        || !aggregate.groupingExpressions().forall(Attribute.class::isInstance)
        || !calls.stream()
            .allMatch(call -> call.isDistinct() ? isPlainlyOf(value, call) : mergesMeasures(call))
        || !measures.values().stream().allMatch(merge::canMerge)) {
      return aggregate;
    }
    List<Attribute> keys =
        Stream.concat(
                Scala.list(aggregate.groupingExpressions()).stream().map(Attribute.class::cast),
                Stream.of(value))
            .distinct()
            .toList();
    Map<ExprId, Alias> merged = new LinkedHashMap<>();
    measures.forEach((column, measure) -> merged.put(column.exprId(), mergeOf(column, measure)));
    List<NamedExpression> columns = new ArrayList<>(keys);
    columns.addAll(merged.values());
    List<NamedExpression> results =
        Scala.list(aggregate.aggregateExpressions()).stream()
            .map(
                result ->
                    (NamedExpression)
                        ((Expression) result)
                            .transformUp(Scala.rewrite(part -> overMerged(part, merged))))
            .toList();
    return new Aggregate(
        aggregate.groupingExpressions(),
        Scala.seq(results),
        new Aggregate(Scala.seq(keys), Scala.seq(columns), aggregate.child(), Option.empty()),
        aggregate.hint());
  }

  private static boolean isPlainlyOf(Attribute value, AggregateExpression call) {
    AggregateFunction function = call.aggregateFunction();
    return (function instanceof Count || function instanceof Sum || function instanceof Average)
        && call.filter().isEmpty()
        && function.children().size() == 1
        && function.children().head().semanticEquals(value);
  }

  private boolean mergesMeasures(AggregateExpression call) {
    return measures.keySet().containsAll(Scala.list(call.references().toSeq()));
  }

  private static Alias mergeOf(Attribute column, Measure measure) {
    AggregateFunction function =
        switch (measure.reduction()) {
          case COUNT, SUM -> new Sum(column, new NumericEvalContext(EvalMode.LEGACY(), true));
          case MIN -> new Min(column);
          case MAX -> new Max(column);
          case BITMAP -> throw new IllegalStateException("Spark merges bitmaps in one step");
        };
    return Aliases.of(function.toAggregateExpression(), column.name());
  }

  private static Expression overMerged(Expression part, Map<ExprId, Alias> merged) {
    if (part instanceof Attribute column && merged.containsKey(column.exprId())) {
      return merged.get(column.exprId()).toAttribute();
    }
    return part instanceof AggregateExpression call && call.isDistinct()
        ? call.copy(call.aggregateFunction(), call.mode(), false, call.filter(), call.resultId())
        : part;
  }
}
