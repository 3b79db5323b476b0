package io.carbyne.spark.catalyst.change;

import io.carbyne.format.CarbyneException;
import io.carbyne.spark.catalyst.shim.Scala;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAttribute;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Exists;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.LateralSubquery;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.Inner$;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Assignment;
import org.apache.spark.sql.catalyst.plans.logical.LateralJoin;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.UpdateTable;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import scala.Option;
import scala.collection.immutable.Seq;

/**
 * {@code UPDATE t SET (a, b) = (SELECT ...)}: each row takes its values from its partner in the
 * subquery, and a row with none stays. Spark has no such statement, so the parser gives it as
 * {@code SET a = NULL, b = NULL, PARTNER = EXISTS (SELECT ...)}.
 */
public record JoinedUpdate(UpdateTable update, LogicalPlan partners) {
  public static final String PARTNER = "__carbyne_partner";

  static Optional<JoinedUpdate> of(LogicalPlan plan) {
    if (plan instanceof UpdateTable update) {
      Assignment last = update.assignments().last();
      if (last.key() instanceof UnresolvedAttribute key
          && key.name().equals(PARTNER)
          && last.value() instanceof Exists exists) {
        return Optional.of(new JoinedUpdate(update, exists.plan()));
      }
    }
    return Optional.empty();
  }

  /** Lets Spark plan a plain update from the subquery's columns, and joins them in beneath it. */
  LogicalPlan analyze(SparkSession spark) {
    Seq<Expression> none = Scala.seq(List.of());
    LateralSubquery subquery =
        new LateralSubquery(partners, none, NamedExpression.newExprId(), none, Option.empty());
    LogicalPlan joined =
        Plans.analyze(
            spark, new LateralJoin(update.table(), subquery, Inner$.MODULE$, Option.empty()));
    LateralJoin join = (LateralJoin) joined.find(node -> node instanceof LateralJoin).get();
    LateralSubquery partner = join.right().withNewPlan(withoutEmptyAggregate(join.right().plan()));

    List<Assignment> columns = Scala.list(update.assignments());
    List<Attribute> values = Scala.list(partner.plan().output());
    if (values.size() != columns.size() - 1) {
      throw CarbyneException.invalid(
          "UPDATE names %s columns, and its subquery gives %s. Make them as many.",
          columns.size() - 1, values.size());
    }
    List<Assignment> assignments =
        IntStream.range(0, values.size())
            .mapToObj(i -> new Assignment(columns.get(i).key(), values.get(i)))
            .toList();
    // Not checked yet, since the values have no source until the join is in place.
    LogicalPlan plain =
        spark
            .sessionState()
            .analyzer()
            .execute(update.copy(update.table(), Scala.seq(assignments), update.condition()));
    return Plans.analyze(
        spark,
        plain.transformUp(
            Scala.rewrite(
                node ->
                    node instanceof DataSourceV2Relation
                        ? join.copy(node, partner, join.joinType(), join.condition())
                        : node)));
  }

  /** An aggregate of no rows is still a row, and would put null where there is no partner. */
  private static LogicalPlan withoutEmptyAggregate(LogicalPlan query) {
    if (query instanceof Aggregate all && all.groupingExpressions().isEmpty()) {
      return all.copy(
          Scala.seq(List.of(Literal.TrueLiteral())),
          all.aggregateExpressions(),
          all.child(),
          all.hint());
    }
    return query.children().size() == 1
        ? query.withNewChildren(Scala.seq(List.of(withoutEmptyAggregate(query.children().head()))))
        : query;
  }
}
