package io.carbyne.core.expr;

import io.carbyne.format.type.Kind;
import io.carbyne.format.type.Type;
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

  public static boolean isInteger(Type type) {
    return bits(type) > 0;
  }

  public static boolean isNumber(Type type) {
    return isExact(type) || type.equals(Type.FLOAT) || type.equals(Type.DOUBLE);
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

  /** Whether a value of this magnitude may not fit a type. A float is infinite instead. */
  static boolean overflows(BigDecimal magnitude, Type type) {
    return isExact(type) && magnitude.compareTo(new BigDecimal(largest(type), type.scale())) > 0;
  }

  /** By its type or its constant value, no value of an exact expression is further from zero. */
  static BigDecimal maxMagnitude(Expr expr) {
    Type type = expr.type();
    if (isExact(type) && expr instanceof Expr.Constant constant && constant.value() != null) {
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
