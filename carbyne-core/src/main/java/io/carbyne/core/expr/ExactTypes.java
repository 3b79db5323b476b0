package io.carbyne.core.expr;

import io.carbyne.format.type.Kind;
import io.carbyne.format.type.Type;
import io.carbyne.format.type.Value;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.stream.IntStream;

/** The ranges of integers and decimals. */
public final class ExactTypes {
  private static final List<BigInteger> LARGEST_DECIMALS =
      IntStream.rangeClosed(0, Type.MAX_DECIMAL_DIGITS)
          .mapToObj(digits -> BigInteger.TEN.pow(digits).subtract(BigInteger.ONE))
          .toList();

  private ExactTypes() {}

  public static boolean isExact(Type type) {
    return type.kind() == Kind.DECIMAL || bits(type) > 0;
  }

  /** Whether one type holds each value of another, with the same digits. */
  public static boolean holdsUnchanged(Type wide, Type narrow) {
    return wide.equals(narrow)
        || (isExact(wide)
            && isExact(narrow)
            && wide.scale() == narrow.scale()
            && (wide.kind() == Kind.DECIMAL) == (narrow.kind() == Kind.DECIMAL)
            && largest(wide).compareTo(largest(narrow)) >= 0);
  }

  static boolean holds(Type type, BigInteger unscaled) {
    return type.kind() == Kind.DECIMAL
        ? unscaled.abs().compareTo(largest(type)) <= 0
        : unscaled.bitLength() < bits(type);
  }

  /** The largest unscaled value. */
  static BigInteger largest(Type type) {
    return type.kind() == Kind.DECIMAL
        ? LARGEST_DECIMALS.get(type.precision())
        : BigInteger.valueOf(-1L >>> (Long.SIZE + 1 - bits(type)));
  }

  /** Whether the call itself can fail, whatever its operands give. */
  static boolean mayNotFit(Expr.Call call) {
    List<Expr> operands = call.operands();
    boolean exact = isExact(call.type());
    return switch (call.operation()) {
      case ADD, SUBTRACT ->
          exact && exceeds(reach(operands.get(0)).add(reach(operands.get(1))), call.type());
      case MULTIPLY ->
          exact && exceeds(reach(operands.get(0)).multiply(reach(operands.get(1))), call.type());
      case CAST, ABS -> exact && exceeds(reach(operands.get(0)), call.type());
      case QUOTIENT, REMAINDER ->
          !(operands.get(1) instanceof Expr.Constant constant
              && constant.value() instanceof Value.Integral divisor
              && divisor.value() > 0);
      case DIVIDE -> true;
      default -> false;
    };
  }

  private static boolean exceeds(BigDecimal reach, Type type) {
    return reach.compareTo(new BigDecimal(largest(type), type.scale())) > 0;
  }

  /** No value of the term is further from zero. */
  private static BigDecimal reach(Expr term) {
    Type type = term.type();
    if (term instanceof Expr.Constant constant && constant.value() != null) {
      return new BigDecimal(constant.value().toUnscaled().abs(), type.scale());
    }
    return type.kind() == Kind.DECIMAL
        ? new BigDecimal(largest(type), type.scale())
        : new BigDecimal(BigInteger.ONE.shiftLeft(Math.max(0, bits(type) - 1)));
  }

  private static int bits(Type type) {
    return switch (type.kind()) {
      case TINYINT -> Byte.SIZE;
      case SMALLINT -> Short.SIZE;
      case INT -> Integer.SIZE;
      case BIGINT -> Long.SIZE;
      default -> 0;
    };
  }
}
