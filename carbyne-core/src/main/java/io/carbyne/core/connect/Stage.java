package io.carbyne.core.connect;

import io.carbyne.core.exec.LimitOperator;
import io.carbyne.core.exec.MapOperator;
import io.carbyne.core.exec.Operator;
import io.carbyne.core.exec.SortOperator;
import io.carbyne.core.expr.Expr;
import io.carbyne.core.expr.SortKey;
import io.carbyne.core.plan.Assignment;
import io.carbyne.core.plan.FilterNode;
import io.carbyne.core.plan.Plan;
import io.carbyne.core.plan.ProjectNode;
import io.carbyne.core.plan.TopNNode;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;

/** Makes the operator of one node of a plan. Unlike the node, it can be sent to a task. */
interface Stage extends Serializable {
  /** A task holds the rows of a top-N in memory. */
  int MAX_TOP_ROWS = 10_000;

  Operator open(Operator next);

  static Stage of(FilterNode node) {
    List<Expr> conditions = List.copyOf(node.conditions());
    List<Expr.Column> input = node.input().output();
    return next -> MapOperator.filter(conditions, input, next);
  }

  static Stage of(ProjectNode node) {
    List<Expr> values = node.assignments().stream().map(Assignment::value).toList();
    List<Expr.Column> input = node.input().output();
    return next -> MapOperator.project(values, input, next);
  }

  /**
   * The stage of a node that a task can run on its own share of the rows, without ever giving up.
   */
  static Optional<Stage> inTask(Plan node) {
    return node.accept(
        new Plan.PartialVisitor<>() {
          @Override
          public Optional<Stage> filter(FilterNode node) {
            return Optional.of(of(node));
          }

          @Override
          public Optional<Stage> project(ProjectNode node) {
            return Optional.of(of(node));
          }

          @Override
          public Optional<Stage> topN(TopNNode node) {
            return node.offset() == 0 && node.limit() <= MAX_TOP_ROWS
                ? Optional.of(of(node, Long.MAX_VALUE))
                : Optional.empty();
          }

          @Override
          public Optional<Stage> otherwise() {
            return Optional.empty();
          }
        });
  }

  /** The bytes are the most that the sort may hold. */
  static Stage of(TopNNode node, long maxBytes) {
    List<Expr.Column> columns = node.output();
    List<SortKey> order = List.copyOf(node.order());
    long offset = node.offset();
    long end = node.end();
    return next -> {
      Operator limit = new LimitOperator(offset, end, next);
      return order.isEmpty() ? limit : new SortOperator(columns, order, end, maxBytes, limit);
    };
  }
}
