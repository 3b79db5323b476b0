package io.carbyne.core.expr;

import io.carbyne.format.filter.Filter;
import io.carbyne.format.type.Type;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** SQL's three-valued logic, and the test for null. */
public enum Logic implements ScalarFunction {
  IS_NULL,
  NOT,
  /** The right side cannot make a row fail that the left side decides. The same holds for OR. */
  AND,
  OR;

  public static Expr isNull(Expr value) {
    return Expr.Call.of(IS_NULL, Type.BOOLEAN, value);
  }

  public static Expr not(Expr condition) {
    return Expr.Call.of(NOT, Type.BOOLEAN, condition);
  }

  /** Joins conditions in their order, and is true if there are none. */
  public static Expr and(List<Expr> conditions) {
    return conditions.isEmpty() ? Expr.Constant.of(true) : AND.join(conditions);
  }

  /** Joins conditions in their order, and is false if there are none. */
  public static Expr or(List<Expr> conditions) {
    return conditions.isEmpty() ? Expr.Constant.of(false) : OR.join(conditions);
  }

  /** The tree is balanced, so that thousands of conditions do not overflow the stack. */
  private Expr join(List<Expr> conditions) {
    int half = conditions.size() / 2;
    return half == 0
        ? conditions.get(0)
        : Expr.Call.of(
            this,
            Type.BOOLEAN,
            join(conditions.subList(0, half)),
            join(conditions.subList(half, conditions.size())));
  }

  @Override
  public boolean accepts(Type result, List<Expr> operands) {
    return operands.size() == (this == AND || this == OR ? 2 : 1)
        && (this == IS_NULL
            || operands.stream().allMatch(operand -> operand.type().equals(Type.BOOLEAN)));
  }

  @Override
  public boolean seesNulls() {
    return this != NOT;
  }

  @Override
  public Step newStep(Expr.Call call, Function<Expr, Step> operands) {
    return new LogicStep(this, call.operands().stream().map(operands).toList());
  }

  @Override
  public Optional<Filter> toFilter(Expr.Call call, FilterDerivation filters) {
    return switch (this) {
      case IS_NULL -> filters.testNull(call.operand(0));
      case NOT -> filters.of(call.operand(0)).map(Filter::negate);
      case AND -> filters.ofEach(call.operands()).map(Filter::and);
      case OR -> filters.ofEach(call.operands()).map(Filter::or);
    };
  }

  @Override
  public String describe(List<String> operands) {
    return switch (this) {
      case IS_NULL -> operands.get(0) + " IS NULL";
      case NOT -> "NOT (" + operands.get(0) + ")";
      case AND, OR -> "(" + String.join(" " + name() + " ", operands) + ")";
    };
  }
}
