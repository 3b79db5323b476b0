package io.carbyne.spark.catalyst.aggregate;

import io.carbyne.spark.catalyst.expr.AggregateCalls;
import io.carbyne.spark.catalyst.expr.Aliases;
import io.carbyne.spark.catalyst.shim.Scala;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Coalesce;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.Count;
import org.apache.spark.sql.catalyst.expressions.aggregate.Max;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Union;
import org.apache.spark.sql.types.AtomicType;
import org.apache.spark.sql.types.DataTypes;

/**
 * Computes an aggregate that has DISTINCT of several arguments by one scan for each argument. A
 * single scan would group by all of them together, and Spark would then repeat each group for each
 * argument.
 *
 * @param parts the calls that each scan serves
 */
record DistinctUnion(TableAggregate query, List<List<AggregateExpression>> parts) {
  static Optional<DistinctUnion> of(TableAggregate query) {
    List<AggregateExpression> calls = AggregateCalls.of(query.aggregate());
    Map<List<Expression>, List<AggregateExpression>> byArguments = new LinkedHashMap<>();
    calls.stream()
        .filter(AggregateExpression::isDistinct)
        .forEach(
            call ->
                byArguments
                    .computeIfAbsent(
                        Scala.list(call.aggregateFunction().children()).stream()
                            .map(Expression::canonicalized)
                            .toList(),
                        first -> new ArrayList<>())
                    .add(call));
    if (byArguments.size() < 2
        || !query.passage().steps().isEmpty()
        || !query.aggregate().groupingExpressions().forall(Attribute.class::isInstance)
        || !calls.stream()
            .allMatch(
                call ->
                    call.dataType() instanceof AtomicType
                        && (call.nullable() || call.aggregateFunction() instanceof Count))) {
      return Optional.empty();
    }
    List<List<AggregateExpression>> parts = List.copyOf(byArguments.values());
    calls.stream().filter(call -> !call.isDistinct()).forEach(parts.get(0)::add);
    return Optional.of(new DistinctUnion(query, parts));
  }

  /** Each part gives nulls for the other parts' calls, so a maximum finds the one value of each. */
  LogicalPlan plan(Function<TableAggregate, LogicalPlan> planner) {
    Aggregate aggregate = query.aggregate();
    List<Attribute> keys =
        Scala.list(aggregate.groupingExpressions()).stream()
            .map(Attribute.class::cast)
            .distinct()
            .toList();
    List<AggregateExpression> calls = parts.stream().flatMap(List::stream).toList();
    List<LogicalPlan> scans = new ArrayList<>();
    for (List<AggregateExpression> part : parts) {
      List<NamedExpression> columns =
          Stream.concat(
                  keys.stream(),
                  calls.stream()
                      .map(
                          call ->
                              part.contains(call)
                                  ? (Expression) call
                                  : Literal.create(null, call.dataType())))
              .<NamedExpression>map(value -> Aliases.of(value, "_part"))
              .toList();
      scans.add(
          planner.apply(
              query.with(
                  new Aggregate(
                      aggregate.groupingExpressions(),
                      Scala.seq(columns),
                      aggregate.child(),
                      aggregate.hint()))));
    }
    LogicalPlan union = new Union(Scala.seq(scans), false, false);
    List<Attribute> given = Scala.list(union.output());
    List<NamedExpression> renamed = new ArrayList<>(given);
    for (int i = 0; i < keys.size(); i++) {
      renamed.set(i, Aliases.as(given.get(i), keys.get(i)));
    }
    List<NamedExpression> results =
        Scala.list(aggregate.aggregateExpressions()).stream()
            .map(
                result ->
                    (NamedExpression)
                        ((Expression) result)
                            .transformUp(
                                Scala.rewrite(
                                    part ->
                                        part instanceof AggregateExpression call
                                            ? onlyValue(
                                                call, given.get(keys.size() + calls.indexOf(call)))
                                            : part)))
            .toList();
    return new Aggregate(
        aggregate.groupingExpressions(),
        Scala.seq(results),
        new Project(Scala.seq(renamed), union),
        aggregate.hint());
  }

  private static Expression onlyValue(AggregateExpression call, Attribute column) {
    Expression value = new Max(column).toAggregateExpression();
    return call.nullable()
        ? value
        : new Coalesce(Scala.seq(List.of(value, Literal.create(0L, DataTypes.LongType))));
  }
}
