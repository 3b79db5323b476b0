package io.carbyne.core.expr;

import io.carbyne.format.filter.Filter;
import io.carbyne.format.filter.Operator;
import io.carbyne.format.type.Type;
import io.carbyne.format.type.Value;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Compares two values of one atomic type. NaN is the largest float, and -0.0 equals 0.0. */
public enum Comparison implements ScalarFunction {
  EQUAL(Operator.EQUAL),
  LESS(Operator.LESS),
  LESS_OR_EQUAL(Operator.LESS_OR_EQUAL),
  GREATER(Operator.GREATER),
  GREATER_OR_EQUAL(Operator.GREATER_OR_EQUAL);

  private final Operator operator;

  Comparison(Operator operator) {
    this.operator = operator;
  }

  /** Translates a comparison that SQL writes with this symbol, such as {@code <=} or {@code <>}. */
  public static Optional<Expr> bySymbol(String symbol, List<Expr> operands) {
    if (symbol.equals(Operator.NOT_EQUAL.symbol())) {
      return bySymbol(Operator.EQUAL.symbol(), operands).map(Logic::not);
    } else if (symbol.equals("<=>")) {
      return EQUAL.accepts(Type.BOOLEAN, operands)
          ? Optional.of(nullSafeEqual(operands))
          : Optional.empty();
    }
    return Arrays.stream(values())
        .filter(comparison -> comparison.operator.symbol().equals(symbol))
        .findAny()
        .flatMap(comparison -> Expr.Call.ifValid(comparison, Type.BOOLEAN, operands));
  }

  /** True where both sides are null, and never null itself. */
  static Expr nullSafeEqual(List<Expr> sides) {
    return Expr.Call.of(
        Choice.COALESCE,
        Type.BOOLEAN,
        new Expr.Call(EQUAL, Type.BOOLEAN, sides),
        Logic.and(sides.stream().map(Logic::isNull).toList()));
  }

  public Expr of(Expr left, Expr right) {
    return Expr.Call.of(this, Type.BOOLEAN, left, right);
  }

  @Override
  public boolean accepts(Type result, List<Expr> operands) {
    return operands.size() == 2
        && !operands.get(0).type().isNested()
        && operands.get(0).type().equals(operands.get(1).type());
  }

  @Override
  public Step newStep(Expr.Call call, Function<Expr, Step> operands) {
    return new CompareStep(operator, call.operands().stream().map(operands).toList());
  }

  @Override
  public Optional<Filter> toFilter(Expr.Call call, FilterDerivation filters) {
    return compare(call.operand(0), operator, call.operand(1), filters)
        .or(() -> compare(call.operand(1), operator.mirrored(), call.operand(0), filters));
  }

  private static Optional<Filter> compare(
      Expr stored, Operator operator, Expr other, FilterDerivation filters) {
    Value value = other instanceof Expr.Constant constant ? constant.value() : null;
    return value == null
        ? Optional.empty()
        : filters.testValue(stored, id -> new Filter.Compare(id, operator, value));
  }

  @Override
  public String describe(List<String> operands) {
    return String.join(" " + operator.symbol() + " ", operands);
  }
}
