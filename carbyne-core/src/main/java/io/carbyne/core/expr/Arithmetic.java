package io.carbyne.core.expr;

import io.carbyne.format.type.Kind;
import io.carbyne.format.type.Type;
import io.carbyne.format.type.Value;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** Arithmetic on exact numbers of any types, or on floats of one type. */
public enum Arithmetic implements ScalarFunction {
  /** An exact result is rounded half up to its scale, here and in the next three. */
  ADD("+"),
  SUBTRACT("-"),
  MULTIPLY("*"),
  /** Divides decimals or doubles, and fails on a zero divisor. */
  DIVIDE("/"),
  /** Divides integers, rounding towards zero. */
  QUOTIENT("div"),
  /** The remainder of integers, with the sign of the dividend. */
  REMAINDER("%"),
  /**
   * Converts an exact number or a boolean to any number, or a float to a double. Digits that an
   * integer has no room for are cut, and a decimal's are rounded half up.
   */
  CAST("");

  private final String symbol;

  Arithmetic(String symbol) {
    this.symbol = symbol;
  }

  /**
   * Reads a long as the digits of a decimal. A sum of decimals of up to 18 digits is such a long.
   */
  public static Expr asDecimal(Expr unscaled, Type decimal) {
    Type unit = Type.decimal(Math.max(1, decimal.scale()), decimal.scale());
    return Expr.Call.of(
        MULTIPLY,
        decimal,
        unscaled,
        new Expr.Constant(Value.ofUnscaled(BigInteger.ONE, unit), unit));
  }

  @Override
  public boolean accepts(Type result, List<Expr> operands) {
    if (operands.size() != (this == CAST ? 1 : 2) || !ExactTypes.isNumber(result)) {
      return false;
    }
    Stream<Type> types = operands.stream().map(Expr::type);
    return switch (this) {
      case ADD, SUBTRACT, MULTIPLY, DIVIDE ->
          types.allMatch(
              type -> ExactTypes.isExact(result) ? ExactTypes.isExact(type) : type.equals(result));
      case QUOTIENT, REMAINDER -> types.allMatch(ExactTypes::isInteger);
      case CAST -> types.allMatch(type -> casts(type, result));
    };
  }

  private static boolean casts(Type from, Type to) {
    if (ExactTypes.isExact(from) || from.equals(Type.BOOLEAN)) {
      // By way of a double, a decimal would be rounded twice.
      return from.kind() != Kind.DECIMAL || !to.equals(Type.FLOAT);
    }
    return from.equals(Type.FLOAT) && to.equals(Type.DOUBLE);
  }

  @Override
  public boolean canFail(Expr.Call call) {
    return switch (this) {
      case ADD, SUBTRACT ->
          ExactTypes.overflows(
              ExactTypes.maxMagnitude(call.operand(0))
                  .add(ExactTypes.maxMagnitude(call.operand(1))),
              call.type());
      case MULTIPLY ->
          ExactTypes.overflows(
              ExactTypes.maxMagnitude(call.operand(0))
                  .multiply(ExactTypes.maxMagnitude(call.operand(1))),
              call.type());
      case CAST -> ExactTypes.overflows(ExactTypes.maxMagnitude(call.operand(0)), call.type());
      case QUOTIENT, REMAINDER ->
          !(call.operand(1) instanceof Expr.Constant constant
              && constant.value() instanceof Value.Integral divisor
              && divisor.value() > 0);
      case DIVIDE ->
          !(ExactTypes.isExact(call.type())
                  && call.operand(1) instanceof Expr.Constant divisor
                  && divisor.value() != null
                  && ExactTypes.maxMagnitude(divisor).compareTo(BigDecimal.ONE) >= 0)
              || ExactTypes.overflows(ExactTypes.maxMagnitude(call.operand(0)), call.type());
    };
  }

  @Override
  public double maxMagnitude(double[] operands) {
    // The 1 leaves room for rounding up.
    return 1
        + switch (this) {
          case ADD, SUBTRACT -> operands[0] + operands[1];
          case MULTIPLY -> operands[0] * operands[1];
          case CAST -> operands[0];
          case DIVIDE, QUOTIENT, REMAINDER -> Double.POSITIVE_INFINITY;
        };
  }

  @Override
  public Step newStep(Expr.Call call, Function<Expr, Step> operands) {
    List<Step> steps = call.operands().stream().map(operands).toList();
    return ExactTypes.isExact(call.type())
        ? new ExactStep(this, call.type(), steps)
        : new RealStep(this, call.type(), steps);
  }

  @Override
  public String describe(List<String> operands) {
    return this == CAST
        ? ScalarFunction.super.describe(operands)
        : "(" + String.join(" " + symbol + " ", operands) + ")";
  }
}
