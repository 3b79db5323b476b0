package io.carbyne.spark.catalyst.aggregate;

import io.carbyne.core.connect.Planner;
import io.carbyne.core.plan.LeafNode;
import io.carbyne.core.plan.PartialScanNode;
import io.carbyne.spark.catalyst.shim.Scala;
import io.carbyne.spark.read.PlannedScan;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.PlanExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.types.DataTypeUtils;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2ScanRelation;
import scala.Option;

/**
 * An aggregate cut in two: partial results from the scan, and Spark's merge of them. What the scan
 * cannot work out of a key or condition, Spark works out on the partial results.
 */
final class Decomposition {
  private final TableAggregate query;
  private final LeafNode leaf;
  private final Partials partials;
  private final List<Expression> laterConditions = new ArrayList<>();
  private final List<NamedExpression> results = new ArrayList<>();

  /** The aggregate's inputs that the merge still needs, over the scan's keys. */
  private final Map<Attribute, Expression> carried = new LinkedHashMap<>();

  /**
   * Cuts the aggregate, and has the core plan the lower part.
   *
   * @param mayFail whether the scan gets keys and conditions that can fail
   * @throws NotPushable if it cannot be cut
   */
  Decomposition(TableAggregate query, boolean mayFail, Planner planner) {
    this.query = query;
    this.partials = new Partials(query);
    for (Expression condition : query.conditions()) {
      if (!partials.addCondition(condition, mayFail)) {
        laterConditions.add(partials.overKeys(condition, false));
      }
    }
    Scala.list(query.aggregate().groupingExpressions()).forEach(key -> carry(key, mayFail));
    FinalAggregates merges = new FinalAggregates(query, partials);
    for (NamedExpression result : Scala.list(query.aggregate().aggregateExpressions())) {
      results.add((NamedExpression) merge((Expression) result, merges, mayFail));
    }
    if (partials.output().isEmpty()) {
      throw new NotPushable("the query needs no value");
    }
    this.leaf = (LeafNode) planner.optimize(partials.node());
  }

  private Expression merge(Expression expression, FinalAggregates merges, boolean mayFail) {
    if (expression instanceof AggregateExpression call) {
      if (!call.isDistinct()) {
        return merges.of(call);
      }
      // It sees each value once, so grouping by its arguments first changes nothing.
      carry(call, mayFail);
      return call;
    }
    return expression instanceof PlanExpression<?>
        ? expression
        : expression.mapChildren(child -> merge(child, merges, mayFail));
  }

  private void carry(Expression expression, boolean mayFail) {
    for (Attribute input : Scala.list(expression.references().toSeq())) {
      carried.computeIfAbsent(input, column -> partials.overKeys(query.inline(column), mayFail));
    }
  }

  /** Whether the scan groups by columns only so that Spark can filter on them afterwards. */
  boolean filtersLater() {
    return laterConditions.stream().anyMatch(condition -> condition.references().nonEmpty());
  }

  boolean canFail() {
    return partials.aggregation().canFail();
  }

  /** Empty if statistics have given the partial results already. */
  Optional<PartialScanNode> partialScan() {
    return leaf instanceof PartialScanNode scan ? Optional.of(scan) : Optional.empty();
  }

  boolean usesPreAggregate() {
    return partialScan().filter(PartialScanNode::usesPreAggregate).isPresent();
  }

  /** Spark's merge, over the core's partial results. */
  LogicalPlan plan() {
    List<AttributeReference> output = partials.output();
    LogicalPlan plan =
        new DataSourceV2ScanRelation(
            query.relation().relation(),
            PlannedScan.of(leaf, DataTypeUtils.fromAttributes(Scala.seq(output))),
            Scala.seq(output),
            Option.empty(),
            Option.empty());
    if (!laterConditions.isEmpty()) {
      plan = new Filter(laterConditions.stream().reduce(And::new).orElseThrow(), plan);
    }
    List<NamedExpression> columns = new ArrayList<>(output);
    carried.forEach(
        (input, value) -> {
          if (!value.semanticEquals(input)) {
            columns.add(
                new Alias(
                    value,
                    input.name(),
                    input.exprId(),
                    input.qualifier(),
                    Option.empty(),
                    Scala.seq(List.of())));
          }
        });
    Aggregate aggregate = query.aggregate();
    return new Aggregate(
        aggregate.groupingExpressions(),
        Scala.seq(results),
        columns.size() == output.size() ? plan : new Project(Scala.seq(columns), plan),
        aggregate.hint());
  }
}
