package io.carbyne.spark.catalyst.exec;

import io.carbyne.core.expr.Expr;
import io.carbyne.core.expr.Measure;
import io.carbyne.core.expr.Measure.Reduction;
import io.carbyne.format.type.Field;
import io.carbyne.spark.catalyst.expr.AggregateCalls;
import io.carbyne.spark.catalyst.expr.Aliases;
import io.carbyne.spark.catalyst.shim.Scala;
import io.carbyne.spark.data.SparkTypes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Divide;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.MakeDecimal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.expressions.aggregate.Average;
import org.apache.spark.sql.catalyst.expressions.aggregate.Count;
import org.apache.spark.sql.catalyst.expressions.aggregate.Max;
import org.apache.spark.sql.catalyst.expressions.aggregate.Min;
import org.apache.spark.sql.catalyst.expressions.aggregate.Sum;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.Metadata;
import org.jspecify.annotations.Nullable;
import scala.Option;

/** Spells an aggregate's results over the keys and measures that the core gives for each group. */
final class GroupResults {
  private final List<Expression> keys;
  private final Function<Expression, Expr> inputs;
  private final List<Attribute> attributes = new ArrayList<>();
  private final List<Measure> measures = new ArrayList<>();

  /** The function translates an aggregate function's argument. */
  GroupResults(List<Expression> keys, Function<Expression, Expr> inputs) {
    this.keys = keys;
    this.inputs = inputs;
    keys.forEach(key -> attributes.add(attribute(key.dataType())));
  }

  /** An attribute for each key, and then for each measure. */
  List<Attribute> attributes() {
    return attributes;
  }

  List<Measure> measures() {
    return measures;
  }

  /** The results over {@link #attributes}, unless one calls a function that the core lacks. */
  Optional<List<NamedExpression>> over(Aggregate aggregate) {
    Map<Expression, Expression> results = new HashMap<>();
    for (int i = 0; i < keys.size(); i++) {
      // The same constant may be an argument that has to stay one, such as the scale of round.
      if (!keys.get(i).foldable()) {
        results.put(keys.get(i).canonicalized(), attributes.get(i));
      }
    }
    for (AggregateExpression call : AggregateCalls.of(aggregate)) {
      if (results.computeIfAbsent(call.canonicalized(), known -> result(call)) == null) {
        return Optional.empty();
      }
    }
    List<NamedExpression> outputs = new ArrayList<>();
    for (NamedExpression output : Scala.list(aggregate.aggregateExpressions())) {
      Expression given = output instanceof Alias alias ? alias.child() : (Expression) output;
      Expression value =
          given.transformDown(
              Scala.rewrite(part -> results.getOrDefault(part.canonicalized(), part)));
      outputs.add(Aliases.as(value, output));
    }
    return Optional.of(outputs);
  }

  private @Nullable Expression result(AggregateExpression call) {
    AggregateFunction function = call.aggregateFunction();
    if (call.isDistinct() || call.filter().isDefined() || function.children().size() != 1) {
      return null;
    }
    Expression argument = function.children().head();
    if (function instanceof Count) {
      return measure(Reduction.COUNT, argument);
    } else if (function instanceof Min || function instanceof Max) {
      return measure(function instanceof Min ? Reduction.MIN : Reduction.MAX, argument);
    } else if (function instanceof Sum) {
      return asType(measure(Reduction.SUM, argument), call.dataType());
    } else if (function instanceof Average && call.dataType().equals(DataTypes.DoubleType)) {
      return new Divide(
          measure(Reduction.SUM, asDouble(argument)), asDouble(measure(Reduction.COUNT, argument)));
    }
    return null;
  }

  /**
   * Spark's sum of decimals has ten digits more than they have, which the driver's few rows cannot
   * fill.
   */
  private static Expression asType(Attribute sum, DataType type) {
    if (!(type instanceof DecimalType decimal) || sum.dataType().equals(type)) {
      return sum;
    }
    return sum.dataType() instanceof DecimalType
        ? new Cast(sum, type, Option.empty())
        : new MakeDecimal(sum, decimal.precision(), decimal.scale(), false);
  }

  private static Expression asDouble(Expression number) {
    return number.dataType().equals(DataTypes.DoubleType)
        ? number
        : new Cast(number, DataTypes.DoubleType, Option.empty());
  }

  private Attribute measure(Reduction reduction, Expression argument) {
    Measure measure = new Measure(reduction, inputs.apply(argument));
    Attribute result = attribute(SparkTypes.of(Field.of(0, "", measure.type())));
    measures.add(measure);
    attributes.add(result);
    return result;
  }

  private static Attribute attribute(DataType type) {
    return new AttributeReference(
        "group", type, true, Metadata.empty(), NamedExpression.newExprId(), Scala.seq(List.of()));
  }
}
