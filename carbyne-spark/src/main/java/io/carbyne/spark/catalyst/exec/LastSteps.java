package io.carbyne.spark.catalyst.exec;

import io.carbyne.core.expr.Aggregation;
import io.carbyne.core.expr.Evaluator;
import io.carbyne.core.expr.Expr;
import io.carbyne.core.expr.SortKey;
import io.carbyne.core.plan.AggregateNode;
import io.carbyne.core.plan.Assignment;
import io.carbyne.core.plan.FilterNode;
import io.carbyne.core.plan.LeafNode;
import io.carbyne.core.plan.Plan;
import io.carbyne.core.plan.ProjectNode;
import io.carbyne.core.plan.TopNNode;
import io.carbyne.format.type.Kind;
import io.carbyne.spark.catalyst.expr.Conjuncts;
import io.carbyne.spark.catalyst.expr.ExprTranslator;
import io.carbyne.spark.catalyst.expr.SparkCall;
import io.carbyne.spark.catalyst.shim.Scala;
import io.carbyne.spark.data.SparkTypes;
import io.carbyne.spark.read.PlannedScan;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.NullsFirst$;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.optimizer.NormalizeFloatingNumbers$;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.GlobalLimit;
import org.apache.spark.sql.catalyst.plans.logical.LocalLimit;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Offset;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Sort;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2ScanRelation;

/**
 * Translates the last steps of a query over one scan to the core's plan: projections, filters,
 * aggregates, sorts and limits. Spark computes the expressions that the core cannot, or that may
 * fail.
 */
final class LastSteps {
  private final Map<ExprId, Expr.Column> columns = new HashMap<>();
  private final ExprTranslator translator = ExprTranslator.byAttribute(columns);
  private final long maxBytes;

  /** A task cannot hand its work back to Spark, so there no expression may give up. */
  private final boolean mayGiveUp;

  private int nextSlot;

  private static final class Untranslatable extends RuntimeException {
    private static final long serialVersionUID = 1;

    Untranslatable() {
      super(null, null, false, false);
    }
  }

  private LastSteps(long maxBytes, boolean mayGiveUp) {
    this.mayGiveUp = mayGiveUp;
    this.maxBytes = maxBytes;
  }

  /** Whether a node is of a kind that can be a step. */
  static boolean isStep(LogicalPlan node) {
    return node instanceof Project
        || node instanceof Filter
        || node instanceof Aggregate
        || node instanceof GlobalLimit
        || node instanceof LocalLimit
        || node instanceof Offset
        || (node instanceof Sort sort && sort.global());
  }

  /**
   * Translates a chain of steps over a planned scan. The result has the query's columns in order.
   *
   * @param maxBytes the most that Spark's results for one batch may take
   */
  static Optional<Plan> onDriver(LogicalPlan query, long maxBytes) {
    return new LastSteps(maxBytes, true).of(query);
  }

  /** The same for steps that run in tasks. */
  static Optional<Plan> inTasks(LogicalPlan query) {
    return new LastSteps(Long.MAX_VALUE, false).of(query);
  }

  private Optional<Plan> of(LogicalPlan query) {
    try {
      return Optional.of(translate(query));
    } catch (Untranslatable e) {
      return Optional.empty();
    }
  }

  static int count(Expression limit) {
    return (Integer) limit.eval(null);
  }

  private Plan translate(LogicalPlan node) {
    if (node instanceof DataSourceV2ScanRelation relation) {
      LeafNode leaf = ((PlannedScan) relation.scan()).leaf();
      for (Expr.Column column : leaf.output()) {
        columns.put(relation.output().apply(nextSlot++).exprId(), column);
      }
      return leaf;
    } else if (node instanceof Filter having && having.child() instanceof Aggregate aggregate) {
      return aggregate(translate(aggregate.child()), aggregate, Conjuncts.of(having.condition()));
    }
    Plan input = translate(node.children().head());
    if (node instanceof Project project) {
      return project(input, Scala.list(project.projectList()));
    } else if (node instanceof Filter filter) {
      return new FilterNode(input, List.of(expr(filter.condition())));
    } else if (node instanceof Aggregate aggregate) {
      return aggregate(input, aggregate, List.of());
    } else if (node instanceof Sort sort) {
      return sort(input, Scala.list(sort.order()));
    }
    int count = count(node.expressions().head());
    return node instanceof Offset
        ? new TopNNode(input, List.of(), count, TopNNode.ALL)
        : new TopNNode(input, List.of(), 0, count);
  }

  private Assignment assign(Expr value) {
    return new Assignment(
        value instanceof Expr.Column column ? column : new Expr.Column(nextSlot++, value.type()),
        value);
  }

  private Plan project(Plan input, List<NamedExpression> outputs) {
    List<Assignment> assignments =
        outputs.stream()
            .map(
                output ->
                    assign(
                        expr(output instanceof Alias alias ? alias.child() : (Expression) output)))
            .toList();
    for (int i = 0; i < outputs.size(); i++) {
      columns.put(outputs.get(i).exprId(), assignments.get(i).column());
    }
    return new ProjectNode(input, assignments);
  }

  private Plan sort(Plan input, List<SortOrder> order) {
    List<Assignment> kept = input.output().stream().map(this::assign).toList();
    List<Assignment> withKeys = new ArrayList<>(kept);
    List<SortKey> keys = new ArrayList<>();
    for (SortOrder key : order) {
      Assignment value = assign(comparable(key.child()));
      if (!withKeys.contains(value)) {
        withKeys.add(value);
      }
      keys.add(
          new SortKey(
              value.column(), !key.isAscending(), key.nullOrdering() instanceof NullsFirst$));
    }
    return new ProjectNode(
        new TopNNode(new ProjectNode(input, withKeys), keys, 0, TopNNode.ALL), kept);
  }

  /** Like Spark's generated code, this computes no result for a group that HAVING drops. */
  private Plan aggregate(Plan input, Aggregate aggregate, List<Expression> having) {
    List<Expression> keys = Scala.list(aggregate.groupingExpressions());
    if (keys.size() > Aggregation.MAX_KEYS) {
      throw new Untranslatable();
    }
    // The core groups floats by their bits, and Spark takes -0.0 for 0.0 and all NaNs for one.
    List<Expr> keyValues =
        keys.stream()
            .map(key -> comparable(NormalizeFloatingNumbers$.MODULE$.normalize(key)))
            .toList();
    GroupResults results = new GroupResults(keys, this::comparable);
    List<NamedExpression> outputs = results.over(aggregate).orElseThrow(Untranslatable::new);
    AggregateNode groups =
        AggregateNode.of(
            input,
            new Aggregation(List.of(), keyValues, results.measures()),
            AggregateNode.Mode.COMPLETE,
            nextSlot,
            null);
    nextSlot += groups.output().size();
    for (int i = 0; i < groups.output().size(); i++) {
      columns.put(results.attributes().get(i).exprId(), groups.output().get(i));
    }
    return project(
        having.isEmpty() ? groups : new FilterNode(groups, List.of(overGroups(having, outputs))),
        outputs);
  }

  /** The conditions as one, with the results that they name spelled out. */
  private Expr overGroups(List<Expression> having, List<NamedExpression> outputs) {
    Map<ExprId, Expression> results = new HashMap<>();
    outputs.forEach(output -> results.put(output.exprId(), ((Alias) output).child()));
    return expr(
        having.stream()
            .map(
                condition ->
                    condition.transformUp(
                        Scala.rewrite(
                            part ->
                                part instanceof Attribute column
                                    ? results.getOrDefault(column.exprId(), part)
                                    : part)))
            // Spark puts the null checks that it infers first, but runs them after their guards.
            .sorted(
                Comparator.comparing(
                    condition ->
                        condition instanceof IsNotNull check
                            && !(check.child() instanceof Attribute)))
            .reduce(And::new)
            .orElseThrow());
  }

  /** A value that the core orders and groups as Spark does. */
  private Expr comparable(Expression expression) {
    if (SparkTypes.atomic(expression.dataType()).isEmpty()
        || SparkTypes.isCollated(expression.dataType())) {
      throw new Untranslatable();
    }
    return expr(expression);
  }

  private Expr expr(Expression expression) {
    return translator
        .of(expression)
        .filter(
            expr ->
                expr instanceof Expr.Column
                    || (Evaluator.canCompute(expr)
                        && !expr.canFail()
                        && (mayGiveUp || !usesCalendar(expr))))
        .orElseGet(() -> bySpark(expression));
  }

  /** A function of time fails at the very ends of its type's range. */
  private static boolean usesCalendar(Expr expr) {
    return expr instanceof Expr.Time || expr.operands().stream().anyMatch(LastSteps::usesCalendar);
  }

  private Expr bySpark(Expression expression) {
    // A batch of long strings or arrays could be larger than a vector can hold.
    return SparkCall.of(expression, translator, maxBytes)
        .filter(
            call ->
                mayGiveUp || call.type().layout().isLong() || call.type().kind() == Kind.DECIMAL)
        .orElseThrow(Untranslatable::new);
  }
}
