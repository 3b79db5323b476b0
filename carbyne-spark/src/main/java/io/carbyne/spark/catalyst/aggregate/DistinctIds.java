package io.carbyne.spark.catalyst.aggregate;

import io.carbyne.spark.catalyst.bitmap.BitmapAggregate;
import io.carbyne.spark.catalyst.bitmap.BitmapOperation;
import io.carbyne.spark.catalyst.shim.Scala;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Coalesce;
import org.apache.spark.sql.catalyst.expressions.Divide;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.Average;
import org.apache.spark.sql.catalyst.expressions.aggregate.Count;
import org.apache.spark.sql.catalyst.expressions.aggregate.Sum;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.IntegralType;

/** Spells aggregates of distinct integers as functions of a bitmap, which can be rolled up. */
final class DistinctIds {
  private static final Literal ZERO = Literal.create(0L, DataTypes.LongType);

  private DistinctIds() {}

  /** Empty if the query has no such aggregate. */
  static Optional<TableAggregate> asBitmaps(TableAggregate query) {
    LogicalPlan plan =
        query
            .aggregate()
            .transformExpressionsUp(
                Scala.rewrite(
                    part ->
                        part instanceof AggregateExpression call && isOfIds(call)
                            ? fromBitmap(call, query)
                            : part));
    return plan.fastEquals(query.aggregate())
        ? Optional.empty()
        : Optional.of(query.with((Aggregate) plan));
  }

  static boolean isCount(AggregateExpression call) {
    return call.aggregateFunction() instanceof Count && isOfIds(call);
  }

  private static boolean isOfIds(AggregateExpression call) {
    return call.isDistinct()
        && call.aggregateFunction().children().size() == 1
        && argument(call).dataType() instanceof IntegralType;
  }

  private static Expression argument(AggregateExpression call) {
    return call.aggregateFunction().children().head();
  }

  private static Expression bitmap(AggregateExpression call) {
    return BitmapAggregate.Form.AGG
        .of(List.of(argument(call)))
        .toAggregateExpression(false, call.filter());
  }

  static Expression count(AggregateExpression call) {
    return new Coalesce(
        Scala.seq(List.of(BitmapOperation.CARDINALITY.call(List.of(bitmap(call))), ZERO)));
  }

  private static Expression fromBitmap(AggregateExpression call, TableAggregate query) {
    if (isCount(call)) {
      return count(call);
    }
    Expression value = BitmapOperation.SUM.call(List.of(bitmap(call)));
    if (call.aggregateFunction() instanceof Average && sumsStayBelow(call, query, 0x1p53)) {
      value = new Divide(FinalAggregates.asDouble(value), FinalAggregates.asDouble(count(call)));
    } else if (!(call.aggregateFunction() instanceof Sum && sumsStayBelow(call, query, 0x1p63))) {
      return call;
    }
    return new If(new EqualTo(count(call), ZERO), Literal.create(null, call.dataType()), value);
  }

  /** Beyond the limit, Spark must see each value, to overflow or round as it does. */
  private static boolean sumsStayBelow(
      AggregateExpression call, TableAggregate query, double limit) {
    return query.sumsStayBelow(query.inline(argument(call)), limit);
  }
}
