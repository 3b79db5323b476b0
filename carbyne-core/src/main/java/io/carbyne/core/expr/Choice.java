package io.carbyne.core.expr;

import io.carbyne.format.filter.Filter;
import io.carbyne.format.type.Type;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Functions that give one of their operands. */
public enum Choice implements ScalarFunction {
  /** Takes pairs of a condition and a value, and last the value for all other rows. */
  CASE,
  /** Gives the first operand that is not null. */
  COALESCE;

  @Override
  public Set<String> sqlNames() {
    return this == COALESCE ? Set.of("coalesce") : Set.of();
  }

  @Override
  public boolean accepts(Type result, List<Expr> operands) {
    return !result.isNested() && (this == CASE ? operands.size() % 2 == 1 : !operands.isEmpty());
  }

  @Override
  public boolean seesNulls() {
    return true;
  }

  @Override
  public Step newStep(Expr.Call call, Function<Expr, Step> operands) {
    return new ChoiceStep(this, call.type(), call.operands().stream().map(operands).toList());
  }

  /** A null-safe comparison with a constant is spelled with COALESCE, and a scan can decide it. */
  @Override
  public Optional<Filter> toFilter(Expr.Call call, FilterDerivation filters) {
    Expr first = call.operand(0);
    if (!first.calls(Comparison.EQUAL)
        || !call.equals(Comparison.nullSafeEqual(first.operands()))) {
      return Optional.empty();
    }
    Expr stored = first.operands().get(first.operands().get(0) instanceof Expr.Constant ? 1 : 0);
    return filters.of(Logic.and(List.of(Logic.not(Logic.isNull(stored)), first)));
  }
}
