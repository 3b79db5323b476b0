package io.carbyne.core.exec;

import io.carbyne.core.expr.Expr;
import io.carbyne.core.expr.Logic;
import io.carbyne.format.vector.Batch;
import io.carbyne.format.vector.LongVector;
import java.util.List;
import java.util.function.UnaryOperator;

/** A filter or a projection, which turns each batch into one other and holds nothing back. */
public record MapOperator(UnaryOperator<Batch> mapping, Operator next) implements Operator {
  public static Operator project(List<Expr> exprs, List<Expr.Column> input, Operator next) {
    return new MapOperator(new Projector(exprs, input)::apply, next);
  }

  public static Operator filter(List<Expr> conditions, List<Expr.Column> input, Operator next) {
    Projector test = new Projector(List.of(Logic.and(conditions)), input);
    RowSelector selector = new RowSelector(input);
    return new MapOperator(
        batch -> selector.keep(batch, (LongVector) test.apply(batch).column(0)), next);
  }

  @Override
  public void add(Batch batch) {
    Batch mapped = mapping.apply(batch);
    if (mapped.rowCount() > 0) {
      next.add(mapped);
    }
  }

  @Override
  public void finish() {
    next.finish();
  }
}
