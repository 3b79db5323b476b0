package io.carbyne.spark.catalyst.text;

import io.carbyne.core.expr.TextMatch;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.type.Field;
import io.carbyne.spark.catalyst.expr.Conjuncts;
import io.carbyne.spark.catalyst.expr.NamedCall;
import io.carbyne.spark.catalyst.expr.TextMatchFunction;
import io.carbyne.spark.catalyst.shim.Scala;
import io.carbyne.spark.data.SparkTypes;
import io.carbyne.spark.read.ScanSource;
import io.carbyne.spark.table.SparkTable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAttribute;
import org.apache.spark.sql.catalyst.analysis.UnresolvedHaving;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal$;
import org.apache.spark.sql.catalyst.plans.logical.CTERelationDef;
import org.apache.spark.sql.catalyst.plans.logical.CTERelationRef;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.GlobalLimit;
import org.apache.spark.sql.catalyst.plans.logical.LocalLimit;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StringType;
import scala.Option;

/**
 * Adds the columns that a text search's query string names to the call's arguments, so that Spark
 * knows that they are read.
 */
final class BindTextMatch extends Rule<LogicalPlan> {
  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    return plan.exists(BindTextMatch::hasSearch)
        ? plan.resolveOperatorsUp(Scala.rewrite(node -> bindAll(node, plan)))
        : plan;
  }

  private static boolean hasSearch(LogicalPlan node) {
    return hasSearch(node, call -> true);
  }

  private static boolean hasSearch(LogicalPlan node, Predicate<UnboundCall> test) {
    return node.expressions()
        .exists(
            expression ->
                expression.exists(part -> part instanceof UnboundCall call && test.test(call)));
  }

  private static LogicalPlan bindAll(LogicalPlan node, LogicalPlan root) {
    if (!hasSearch(node)
        || !node.childrenResolved()
        || hasSearch(node, call -> !call.hasResolvedArguments())) {
      return node;
    }
    List<LogicalPlan> leaves = leavesOf(node, root);
    List<Expression> mayLimit =
        node instanceof Filter filter && leaves.size() == 1
            ? Conjuncts.of(filter.condition())
            : List.of();
    List<Integer> limits = new ArrayList<>();
    LogicalPlan bound =
        node.transformExpressionsDown(
            Scala.rewrite(
                expression -> {
                  if (!(expression instanceof UnboundCall call)) {
                    return expression;
                  }
                  UnboundTextMatch function = call.function();
                  List<Object> arguments = constants(expression, function);
                  if (function.limited()) {
                    if (!mayLimit.contains(expression)) {
                      throw CarbyneException.invalid(
                          "TEXT_MATCH_WITH_LIMIT must be a condition of its own in the WHERE clause of a query on one table."
                              + " Move it to such a subquery, or use TEXT_MATCH.");
                    }
                    limits.add((Integer) arguments.get(1));
                  }
                  return bind(arguments.get(0).toString(), node, leaves);
                }));
    if (limits.isEmpty()) {
      return bound;
    }
    Expression limit = Literal$.MODULE$.apply(Collections.min(limits));
    return new GlobalLimit(limit, new LocalLimit(limit, bound));
  }

  /** Returns the relations that a node reads, following references to WITH clauses. */
  private static List<LogicalPlan> leavesOf(LogicalPlan node, LogicalPlan root) {
    List<LogicalPlan> leaves = new ArrayList<>();
    for (LogicalPlan leaf : Scala.list(node.collectLeaves())) {
      Option<LogicalPlan> named =
          leaf instanceof CTERelationRef name && !name.recursive()
              ? root.find(plan -> plan instanceof CTERelationDef with && with.id() == name.cteId())
              : Option.empty();
      leaves.addAll(named.isDefined() ? leavesOf(named.get(), root) : List.of(leaf));
    }
    return leaves;
  }

  private static List<Object> constants(Expression call, UnboundTextMatch function) {
    List<Object> values = new ArrayList<>();
    for (Expression argument : Scala.list(call.children())) {
      Object value = argument.foldable() ? argument.eval(null) : null;
      if (value == null || (value instanceof Integer limit && limit < 0)) {
        throw function.misuse();
      }
      values.add(value);
    }
    return values;
  }

  /** Binds a query string to a table. Exactly one of the tables under the node must fit it. */
  private static Expression bind(String query, LogicalPlan node, List<LogicalPlan> leaves) {
    List<Attribute> input =
        Scala.list(node.children()).stream()
            .flatMap(child -> Scala.list(child.output()).stream())
            .toList();
    Set<Expression> selected = new LinkedHashSet<>();
    Set<Expression> unselected = new LinkedHashSet<>();
    CarbyneException failure = UnboundTextMatch.noTable();
    for (LogicalPlan leaf : leaves) {
      if (leaf instanceof DataSourceV2Relation relation
          && SparkTable.of(relation.table()).isPresent()) {
        try {
          ScanSource source = SparkTable.of(relation.table()).orElseThrow().source();
          Expression call = bind(query, source, field -> column(field, node, relation, input));
          (call.childrenResolved() ? selected : unselected).add(call);
        } catch (CarbyneException e) {
          failure = e;
        }
      }
    }
    Set<Expression> found = selected.isEmpty() ? unselected : selected;
    if (found.size() > 1) {
      throw CarbyneException.invalid(
          "TEXT_MATCH('%s') fits more than one of the query's tables. Put it in a subquery on the one that is meant.",
          query);
    } else if (found.isEmpty()) {
      throw failure;
    }
    return found.iterator().next();
  }

  private static Expression bind(
      String query, ScanSource source, Function<Field, Expression> columns) {
    TextMatch search = source.table().parseTextMatch(source.snapshot(), query);
    List<Expression> arguments = new ArrayList<>(List.of(Literal$.MODULE$.apply(query)));
    List<DataType> types = new ArrayList<>(List.of(DataTypes.StringType));
    for (String name : search.columnNames()) {
      Field field = source.snapshot().definition().column(name);
      Expression column = columns.apply(field);
      arguments.add(column);
      types.add(column.resolved() ? column.dataType() : SparkTypes.inQueries(field));
    }
    return new NamedCall(new TextMatchFunction(search, types), Scala.seq(arguments));
  }

  /**
   * Resolves a searched field to the table's own column or, as above a view, to the only string
   * column of that name. A column that the select list omits is left unresolved, for Spark to find
   * as it does for ORDER BY and HAVING.
   */
  private static Expression column(
      Field field, LogicalPlan node, LogicalPlan relation, List<Attribute> input) {
    List<Attribute> named =
        input.stream().filter(column -> column.name().equalsIgnoreCase(field.name())).toList();
    if (named.isEmpty() || node instanceof UnresolvedHaving) {
      return UnresolvedAttribute.quoted(field.name());
    }
    List<Attribute> strings =
        named.stream().filter(column -> column.dataType() instanceof StringType).toList();
    return strings.stream()
        .filter(column -> strings.size() == 1 || relation.outputSet().contains(column))
        .findFirst()
        .orElseThrow(
            () ->
                CarbyneException.invalid(
                    "TEXT_MATCH reads column %s, and where it stands that name is not one string column. Move it next to the table.",
                    field.name()));
  }
}
