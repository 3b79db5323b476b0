package io.carbyne.spark.catalyst.advice;

import io.carbyne.core.connect.ScanAdvisor;
import io.carbyne.core.expr.TimeFunction;
import io.carbyne.core.meta.DataMap;
import io.carbyne.core.plan.Advice;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import io.carbyne.spark.catalyst.aggregate.PreAggregateDefinition;
import io.carbyne.spark.catalyst.shim.Scala;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/**
 * Writes the query of a view: the keys that the core chose, and the user's own aggregates of the
 * table's columns.
 */
final class ViewQuery {
  private final AdvisedTable table;
  private final Set<ExprId> columns = new HashSet<>();
  private final Map<ExprId, Expression> aliases = new HashMap<>();
  private final List<AggregateExpression> calls = new ArrayList<>();

  ViewQuery(AdvisedTable table) {
    this.table = table;
    table
        .relations()
        .forEach(
            relation ->
                Scala.list(relation.output()).forEach(column -> columns.add(column.exprId())));
    for (LogicalPlan node :
        Scala.list(table.query().collectWithSubqueries(Scala.<LogicalPlan>rewrite(node -> node)))) {
      Scala.list(node.expressions()).forEach(this::collect);
    }
  }

  private void collect(Expression expression) {
    if (expression instanceof Alias alias && !columns.contains(alias.exprId())) {
      aliases.put(alias.exprId(), alias.child());
    } else if (expression instanceof AggregateExpression call && !call.isDistinct()) {
      // The keys already hold the arguments of a DISTINCT.
      calls.add(call);
    }
    Scala.list(expression.children()).forEach(this::collect);
  }

  /** The query, if Spark can define a view from it that the core would use. */
  Optional<String> of(List<Advice.ViewKey> keys, ScanAdvisor advisor) {
    List<String> groups = keys.stream().map(ViewQuery::sql).toList();
    Stream<String> storable =
        calls.stream()
            .map(this::inline)
            .filter(
                call ->
                    call.references().nonEmpty()
                        && Scala.list(call.references().toSeq()).stream()
                            .allMatch(column -> columns.contains(column.exprId())))
            .map(Expression::sql)
            .distinct()
            .filter(call -> define(select(groups, List.of(call))).isPresent());
    String query = select(groups, Stream.concat(Stream.of("count(*)"), storable).toList());
    return define(query).filter(advisor::isAnsweredBy).map(view -> query);
  }

  /** An expression over the table's columns, with no names that only the query knows. */
  private Expression inline(Expression expression) {
    return expression.transformUp(
        Scala.rewrite(
            part -> {
              if (!(part instanceof AttributeReference column)) {
                return part;
              }
              Expression meaning = aliases.get(column.exprId());
              return meaning == null ? column.withQualifier(Scala.seq(List.of())) : inline(meaning);
            }));
  }

  private static String sql(Advice.ViewKey key) {
    String column = AdvisedTable.quote(key.column().name());
    TimeFunction unit = key.unit();
    return unit == null
        ? column
        : "date_trunc('%s', %s)".formatted(unit.name().toLowerCase(Locale.ROOT), column);
  }

  private String select(List<String> groups, List<String> aggregates) {
    return "SELECT %s FROM %s%s"
        .formatted(
            Stream.concat(groups.stream(), aggregates.stream()).collect(Collectors.joining(", ")),
            table.name(),
            groups.isEmpty() ? "" : " GROUP BY " + String.join(", ", groups));
  }

  /** Checks a query as CREATE MATERIALIZED VIEW would, and builds nothing. */
  private Optional<DataMap> define(String query) {
    try {
      return Optional.of(
          PreAggregateDefinition.of(
                  table.spark(), "advice", "preaggregate", Map.of(), false, query, Optional.empty())
              .dataMap());
    } catch (Exception e) {
      // Spark throws its AnalysisException without declaring it.
      if (e instanceof AnalysisException
          || (e instanceof CarbyneException ours && ours.code() == ErrorCode.INVALID_ARGUMENT)) {
        return Optional.empty();
      }
      throw e;
    }
  }
}
