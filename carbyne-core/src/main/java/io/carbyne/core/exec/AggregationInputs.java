package io.carbyne.core.exec;

import io.carbyne.core.expr.Aggregation;
import io.carbyne.core.expr.Evaluator;
import io.carbyne.core.expr.Expr;
import io.carbyne.core.expr.Logic;
import io.carbyne.format.vector.Batch;
import io.carbyne.format.vector.LongVector;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns batches of columns into batches of an aggregation's keys and measured values. */
final class AggregationInputs {

  private final Evaluator exprs;
  private final @Nullable Evaluator condition;
  private final RowSelector selector;

  AggregationInputs(Aggregation aggregation) {
    List<Expr.Column> columns = aggregation.columns();
    exprs = new Evaluator(aggregation.inputs(), columns);
    List<Expr> tests = aggregation.conditions();
    condition = tests.isEmpty() ? null : new Evaluator(List.of(Logic.and(tests)), columns);
    selector = new RowSelector(columns);
  }

  /** Null if an expression fails. The batch may have no rows. */
  @Nullable Batch of(Batch rows) {
    if (condition == null) {
      return exprs.evaluate(rows);
    }
    Batch verdicts = condition.evaluate(rows);
    return verdicts == null
        ? null
        : exprs.evaluate(selector.keep(rows, (LongVector) verdicts.column(0)));
  }
}
