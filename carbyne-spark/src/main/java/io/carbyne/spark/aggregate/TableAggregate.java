package io.carbyne.spark.aggregate;

import io.carbyne.core.meta.Snapshot;
import io.carbyne.core.preaggregate.AggregateScan;
import io.carbyne.core.scan.TableScan;
import io.carbyne.spark.data.Scala;
import io.carbyne.spark.read.FilteredRows;
import io.carbyne.spark.read.PushDown;
import io.carbyne.spark.table.SparkTable;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2ScanRelation;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/**
 * An aggregate over one Carbyne table, with nothing but projections and filters between them.
 *
 * @param start the rows that reach the first of those
 * @param conditions the filters' conjuncts over the relation's columns, in the order applied
 * @param aliases what the projections name, over the relation's columns
 * @param skipped for EXPLAIN, why the pre-aggregates of these names have been passed over
 */
record TableAggregate(
    Aggregate aggregate,
    DataSourceV2Relation relation,
    SparkTable table,
    TableScan start,
    List<Expression> conditions,
    Map<ExprId, Expression> aliases,
    Map<String, String> skipped) {
  /** Spark keeps projections apart where joining them would multiply their size. */
  private static final int MAX_LAYERS = 6;

  static Optional<TableAggregate> of(Aggregate aggregate) {
    Deque<LogicalPlan> layers = new ArrayDeque<>();
    LogicalPlan plan = aggregate.child();
    for (; plan instanceof Project || plan instanceof Filter; plan = plan.children().head()) {
      layers.push(plan);
    }
    if (layers.size() > MAX_LAYERS || !aggregate.deterministic()) {
      return Optional.empty();
    }
    Optional<TableAggregate> found = over(aggregate, plan);
    found.ifPresent(query -> layers.forEach(query::take));
    return found;
  }

  private static Optional<TableAggregate> over(Aggregate aggregate, LogicalPlan leaf) {
    if (leaf instanceof DataSourceV2Relation relation) {
      return SparkTable.of(relation.table())
          .map(
              table ->
                  new TableAggregate(
                      aggregate,
                      relation,
                      table,
                      table.source().scan(),
                      new ArrayList<>(),
                      new HashMap<>(),
                      new HashMap<>()));
    }
    // Spark plans the scan of a correlated subquery before it has made the subquery a join.
    if (leaf instanceof DataSourceV2ScanRelation planned
        && planned.output().nonEmpty()
        && planned.outputSet().subsetOf(planned.relation().outputSet())) {
      return SparkTable.of(planned.relation().table())
          .flatMap(
              table ->
                  FilteredRows.behind(planned.scan())
                      .map(
                          rows ->
                              new TableAggregate(
                                  aggregate,
                                  planned.relation(),
                                  table,
                                  rows,
                                  new ArrayList<>(),
                                  new HashMap<>(),
                                  new HashMap<>())));
    }
    return Optional.empty();
  }

  FilteredRows rows() {
    return new FilteredRows(table.source(), start, conditions);
  }

  private void take(LogicalPlan layer) {
    if (layer instanceof Filter filter) {
      addConjuncts(inline(filter.condition()));
      return;
    }
    Map<ExprId, Expression> named = new HashMap<>();
    for (NamedExpression column : Scala.list(((Project) layer).projectList())) {
      if (column instanceof Alias alias) {
        named.put(alias.exprId(), inline(alias.child()));
      }
    }
    aliases.putAll(named);
  }

  private void addConjuncts(Expression condition) {
    Deque<Expression> left = new ArrayDeque<>(List.of(condition));
    while (!left.isEmpty()) {
      Expression next = left.pop();
      if (next instanceof And and) {
        left.push(and.right());
        left.push(and.left());
      } else {
        conditions.add(next);
      }
    }
  }

  /** An expression over the aggregate's input, as one over the relation's columns. */
  Expression inline(Expression expression) {
    return expression.transformUp(
        Scala.rewrite(
            part ->
                part instanceof Attribute column
                    ? aliases.getOrDefault(column.exprId(), part)
                    : part));
  }

  boolean hasPreAggregates() {
    return !AggregateScan.preAggregates(snapshot()).isEmpty();
  }

  /** The aggregate as it is, with a note for EXPLAIN on why it uses no pre-aggregate. */
  LogicalPlan skippingPreAggregates(String reason) {
    if (!hasPreAggregates()) {
      return aggregate;
    }
    Map<String, String> options = new HashMap<>(relation.options().asCaseSensitiveMap());
    options.put(PushDown.WHY_NO_PRE_AGGREGATE, reason);
    LogicalPlan noted =
        new DataSourceV2Relation(
            relation.table(),
            relation.output(),
            relation.catalog(),
            relation.identifier(),
            new CaseInsensitiveStringMap(options),
            relation.timeTravelSpec());
    return aggregate.transformUp(
        Scala.rewrite(node -> node instanceof DataSourceV2Relation ? noted : node));
  }

  Snapshot snapshot() {
    return table.source().snapshot();
  }

  Terms terms() {
    return new Terms(table.definition().schema(), Scala.list(relation.output()));
  }
}
