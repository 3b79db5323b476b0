package io.carbyne.spark.catalyst.plan;

import io.carbyne.core.plan.JoinNode;
import io.carbyne.spark.catalyst.shim.Scala;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.Exists;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.InSubquery;
import org.apache.spark.sql.catalyst.expressions.ListQuery;
import org.apache.spark.sql.catalyst.expressions.Not;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/**
 * An EXISTS, a NOT EXISTS or an IN of a subquery. Spark makes joins of these only after it has
 * planned the scans, which is too late for the core to see them.
 */
record SubqueryTest(
    Expression condition,
    SubqueryExpression subquery,
    JoinNode.Kind kind,
    List<Expression> joinConditions) {
  static Optional<SubqueryTest> of(Expression condition) {
    if (condition instanceof InSubquery in) {
      List<Expression> conditions = Scala.list(in.query().joinCond());
      for (int i = 0; i < in.values().size(); i++) {
        conditions.add(new EqualTo(in.values().apply(i), in.query().plan().output().apply(i)));
      }
      return Optional.of(new SubqueryTest(condition, in.query(), JoinNode.Kind.SEMI, conditions));
    }
    Expression tested = condition instanceof Not not ? not.child() : condition;
    return tested instanceof Exists exists
        ? Optional.of(
            new SubqueryTest(
                condition,
                exists,
                condition instanceof Not ? JoinNode.Kind.ANTI : JoinNode.Kind.SEMI,
                Scala.list(exists.joinCond())))
        : Optional.empty();
  }

  LogicalPlan plan() {
    return subquery.plan();
  }

  /** The condition, with another plan in its subquery. */
  Expression withPlan(LogicalPlan plan) {
    SubqueryExpression changed = subquery.withNewPlan(plan);
    if (condition instanceof InSubquery in) {
      return new InSubquery(in.values(), (ListQuery) changed);
    }
    return condition instanceof Not ? new Not(changed) : changed;
  }
}
