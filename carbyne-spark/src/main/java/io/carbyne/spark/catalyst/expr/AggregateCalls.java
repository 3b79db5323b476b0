package io.carbyne.spark.catalyst.expr;

import io.carbyne.spark.catalyst.shim.Scala;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;

/** Finds the aggregate functions that an aggregate's results call. */
public final class AggregateCalls {
  private AggregateCalls() {}

  public static List<AggregateExpression> of(Aggregate aggregate) {
    return Scala.list(aggregate.aggregateExpressions()).stream()
        .flatMap(column -> in((Expression) column))
        .toList();
  }

  private static Stream<AggregateExpression> in(Expression expression) {
    return expression instanceof AggregateExpression call
        ? Stream.of(call)
        : Scala.list(expression.children()).stream().flatMap(AggregateCalls::in);
  }
}
