package io.carbyne.core.expr;

import java.math.BigDecimal;
import java.util.function.ToDoubleFunction;

/**
 * Bounds the values of exact arithmetic from bounds on its columns, such as a table's statistics
 * give. That can prove that an expression cannot fail where its types alone would let it.
 *
 * @param columns no value of a column is further from zero than this
 */
public record Magnitudes(ToDoubleFunction<Expr.Column> columns) implements Expr.Visitor<Double> {
  /** No value of the expression is further from zero than this. */
  public double of(Expr expr) {
    return ExactTypes.isExact(expr.type()) ? expr.accept(this) : Double.POSITIVE_INFINITY;
  }

  public boolean cannotFail(Expr expr) {
    // Half of the type's range leaves room for the rounding of doubles.
    boolean fits =
        !(expr instanceof Expr.Call call)
            || !call.function().canFail(call)
            || (Double.isFinite(of(call))
                && !ExactTypes.overflows(BigDecimal.valueOf(2 * of(call)), call.type()));
    return fits && expr.operands().stream().allMatch(this::cannotFail);
  }

  @Override
  public Double column(Expr.Column column) {
    return columns.applyAsDouble(column);
  }

  @Override
  public Double constant(Expr.Constant constant) {
    return ExactTypes.maxMagnitude(constant).doubleValue();
  }

  @Override
  public Double call(Expr.Call call) {
    return call.function().maxMagnitude(call.operands().stream().mapToDouble(this::of).toArray());
  }

  @Override
  public Double time(Expr.Time time) {
    return ExactTypes.maxMagnitude(time).doubleValue();
  }
}
