package io.carbyne.core.plan;

import io.carbyne.core.expr.Expr;
import io.carbyne.core.expr.SortKey;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * Sorts rows, skips some, and gives up to a number of the next.
 *
 * @param order empty if any rows will do
 * @param limit {@link #ALL} for a plain sort or offset
 */
public record TopNNode(Plan input, List<SortKey> order, long offset, long limit) implements Plan {
  /** More rows than any table has, and small enough that adding an offset cannot overflow. */
  public static final long ALL = Long.MAX_VALUE / 2;

  /** How many of the input's first rows the result is taken from. */
  public long end() {
    return Math.min(ALL, offset + limit);
  }

  @Override
  public List<Expr.Column> output() {
    return input.output();
  }

  @Override
  public List<Plan> inputs() {
    return List.of(input);
  }

  @Override
  public Plan mapInputs(UnaryOperator<Plan> mapping) {
    return new TopNNode(mapping.apply(input), order, offset, limit);
  }

  @Override
  public <R> R accept(Visitor<R> visitor) {
    return visitor.topN(this);
  }
}
