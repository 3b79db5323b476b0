package io.carbyne.spark.catalyst.aggregate;

import io.carbyne.core.plan.ScanNode;
import io.carbyne.format.type.Layout;
import io.carbyne.spark.catalyst.expr.Conjuncts;
import io.carbyne.spark.catalyst.expr.ExprTranslator;
import io.carbyne.spark.catalyst.scan.ScanConditions;
import io.carbyne.spark.catalyst.scan.ScanRelation;
import io.carbyne.spark.catalyst.shim.Scala;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;

/**
 * An aggregate over one Carbyne table, with nothing but projections and filters between them.
 *
 * @param scan the table's rows under all the conditions that a scan can decide
 * @param conditions the other conditions, over the relation's columns, in the order applied
 * @param aliases what the projections name, over the relation's columns
 */
record TableAggregate(
    Aggregate aggregate,
    ScanRelation relation,
    ScanNode scan,
    List<Expression> conditions,
    Map<ExprId, Expression> aliases) {
  /** Spark keeps projections apart where joining them would multiply their size. */
  private static final int MAX_LAYERS = 6;

  static Optional<TableAggregate> of(Aggregate aggregate) {
    Deque<LogicalPlan> layers = new ArrayDeque<>();
    LogicalPlan leaf = aggregate.child();
    for (; leaf instanceof Project || leaf instanceof Filter; leaf = leaf.children().head()) {
      layers.push(leaf);
    }
    if (layers.size() > MAX_LAYERS || !aggregate.deterministic()) {
      return Optional.empty();
    }
    return ScanRelation.of(leaf)
        .filter(
            relation ->
                relation.givesRows()
                    && !relation.scan().isLimited()
                    && relation.scan().isOfSnapshot())
        .map(relation -> over(relation, layers, aggregate));
  }

  private static TableAggregate over(
      ScanRelation relation, Deque<LogicalPlan> layers, Aggregate aggregate) {
    List<Expression> conditions = new ArrayList<>();
    Map<ExprId, Expression> aliases = new HashMap<>();
    for (LogicalPlan layer : layers) {
      Map<ExprId, Expression> named = new HashMap<>();
      for (Expression expression : Scala.list(layer.expressions())) {
        if (layer instanceof Filter) {
          conditions.addAll(Conjuncts.of(inline(expression, aliases)));
        } else if (expression instanceof Alias alias) {
          named.put(alias.exprId(), inline(alias.child(), aliases));
        }
      }
      aliases.putAll(named);
    }
    ScanConditions sorted = ScanConditions.of(relation, relation.scan(), conditions);
    return new TableAggregate(
        aggregate, relation, relation.scan().where(sorted.filters()), sorted.left(), aliases);
  }

  /** An expression over the aggregate's input, as one over the relation's columns. */
  Expression inline(Expression expression) {
    return inline(expression, aliases);
  }

  private static Expression inline(Expression expression, Map<ExprId, Expression> aliases) {
    return expression.transformUp(
        Scala.rewrite(
            part ->
                part instanceof Attribute column
                    ? aliases.getOrDefault(column.exprId(), part)
                    : part));
  }

  /** The same rows, under an aggregate that has the same input. */
  TableAggregate with(Aggregate other) {
    return new TableAggregate(other, relation, scan, conditions, aliases);
  }

  /** The same aggregate, with a note for EXPLAIN on why it does not use one pre-aggregate. */
  TableAggregate skipping(String preAggregate, String reason) {
    return new TableAggregate(
        aggregate, relation, scan.skipping(Map.of(preAggregate, reason)), conditions, aliases);
  }

  boolean hasPreAggregates() {
    return !scan.preAggregates().isEmpty();
  }

  /** The aggregate as it is, with a note for EXPLAIN on why it uses no pre-aggregate. */
  LogicalPlan leftToSpark(String reason) {
    Map<String, String> reasons = new HashMap<>();
    scan.preAggregates().forEach(name -> reasons.put(name, reason));
    LogicalPlan noted = relation.over(relation.scan().skipping(reasons));
    return aggregate.transformUp(Scala.rewrite(node -> node.children().isEmpty() ? noted : node));
  }

  ExprTranslator translator() {
    return relation.translator(scan);
  }

  /**
   * Whether an expression is a column of integers or short decimals whose sums statistics bound.
   */
  boolean sumsStayBelow(Expression argument, double limit) {
    return translator()
        .columns()
        .apply(argument)
        .filter(
            column ->
                column.type().layout() == Layout.INTEGRAL
                    && scan.statistics().sumsStayBelow(column, limit))
        .isPresent();
  }
}
