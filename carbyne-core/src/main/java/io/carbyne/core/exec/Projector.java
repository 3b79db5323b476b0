package io.carbyne.core.exec;

import io.carbyne.core.expr.Digits;
import io.carbyne.core.expr.Evaluator;
import io.carbyne.core.expr.Expr;
import io.carbyne.format.vector.Batch;
import io.carbyne.format.vector.FlatBytesVector;
import java.util.List;
import java.util.stream.IntStream;

/** Computes columns, and gives each in the layout of its type. */
public final class Projector {
  private final Evaluator evaluator;
  private final List<FlatBytesVector> spares;

  public Projector(List<Expr> exprs, List<Expr.Column> input) {
    this.evaluator = new Evaluator(exprs, input);
    this.spares = exprs.stream().map(expr -> new FlatBytesVector(expr.type())).toList();
  }

  /**
   * The next call reuses the result's vectors.
   *
   * @throws GiveUpException if an expression fails
   */
  public Batch apply(Batch batch) {
    Batch values = evaluator.evaluate(batch);
    if (values == null) {
      throw new GiveUpException("an expression fails");
    }
    return new Batch(
        IntStream.range(0, spares.size())
            .mapToObj(i -> Digits.inLayout(values.column(i), spares.get(i)))
            .toList(),
        batch.rowCount());
  }
}
