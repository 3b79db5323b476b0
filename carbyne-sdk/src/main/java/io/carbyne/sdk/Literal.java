package io.carbyne.sdk;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.carbyne.format.type.Kind;
import io.carbyne.format.type.Type;
import io.carbyne.format.type.Value;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/**
 * A Java value, rounded down to a value of a column's type.
 *
 * @param floor the type's greatest value that does not exceed the Java value, or null if all do
 * @param exact whether the floor equals the Java value
 */
record Literal(@Nullable Value floor, boolean exact) {
  private static final Literal BELOW_ALL = new Literal(null, false);
  private static final long MICROS_PER_SECOND = 1_000_000;

  /** Returns null if the value cannot be compared with values of the type. */
  static @Nullable Literal of(Object value, Type type) {
    return switch (type.kind()) {
      case BOOLEAN -> value instanceof Boolean truth ? exactly(Value.of(truth ? 1 : 0)) : null;
      case TINYINT -> integer(value, Byte.MAX_VALUE);
      case SMALLINT -> integer(value, Short.MAX_VALUE);
      case INT -> integer(value, Integer.MAX_VALUE);
      case BIGINT -> integer(value, Long.MAX_VALUE);
      case FLOAT, DOUBLE -> real(value, type.kind() == Kind.FLOAT);
      case DECIMAL -> decimal(value, type);
      case DATE ->
          value instanceof LocalDate date ? integer(date.toEpochDay(), Integer.MAX_VALUE) : null;
      case TIMESTAMP -> value instanceof Instant time ? micros(time) : null;
      case TIMESTAMP_NTZ ->
          value instanceof LocalDateTime time ? micros(time.toInstant(ZoneOffset.UTC)) : null;
      case STRING, CHAR, VARCHAR ->
          value instanceof String text && isUnicode(text)
              ? exactly(Value.of(text.getBytes(UTF_8)))
              : null;
      case BINARY -> binary(value);
      case ARRAY, MAP, STRUCT -> null;
    };
  }

  private static Literal exactly(Value value) {
    return new Literal(value, true);
  }

  /** Whether the text has no unpaired surrogate, which encoding would turn into a question mark. */
  private static boolean isUnicode(String text) {
    for (int at = 0; at < text.length(); at++) {
      if (Character.isSurrogate(text.charAt(at))
          && !Character.isSupplementaryCodePoint(text.codePointAt(at++))) {
        return false;
      }
    }
    return true;
  }

  private static @Nullable Literal binary(Object value) {
    if (value instanceof ByteBuffer buffer) {
      byte[] bytes = new byte[buffer.remaining()];
      buffer.get(buffer.position(), bytes);
      return exactly(Value.of(bytes));
    }
    return value instanceof byte[] bytes ? exactly(Value.of(bytes)) : null;
  }

  private static @Nullable Literal micros(Instant time) {
    long seconds = time.getEpochSecond();
    int fraction = time.getNano() / 1000;
    return Math.abs(seconds) < Long.MAX_VALUE / MICROS_PER_SECOND
        ? exactly(Value.of(seconds * MICROS_PER_SECOND + fraction))
        : integer(
            BigDecimal.valueOf(seconds, -6).add(BigDecimal.valueOf(fraction)), Long.MAX_VALUE);
  }

  private static boolean isIntegral(Object value) {
    return value instanceof Long
        || value instanceof Integer
        || value instanceof Short
        || value instanceof Byte;
  }

  private static @Nullable Literal integer(Object value, long largest) {
    if (isIntegral(value)) {
      long number = ((Number) value).longValue();
      return number < ~largest
          ? BELOW_ALL
          : new Literal(Value.of(Math.min(number, largest)), number <= largest);
    }
    return scaled(value, BigDecimal.valueOf(~largest), BigDecimal.valueOf(largest), Type.BIGINT);
  }

  private static @Nullable Literal decimal(Object value, Type type) {
    BigDecimal largest =
        new BigDecimal(BigInteger.TEN.pow(type.precision()).subtract(BigInteger.ONE), type.scale());
    return scaled(value, largest.negate(), largest, type);
  }

  private static @Nullable Literal scaled(
      Object value, BigDecimal least, BigDecimal largest, Type type) {
    BigDecimal number = toDecimal(value);
    if (number == null) {
      boolean isEndless = value instanceof Double || value instanceof Float;
      return !isEndless
          ? null
          : ((Number) value).doubleValue() < 0
              ? BELOW_ALL
              : new Literal(Value.ofUnscaled(largest.unscaledValue(), type), false);
    } else if (number.compareTo(least) < 0) {
      return BELOW_ALL;
    }
    // Rescaling a number such as 1E-999999999 would take minutes, and only its sign affects the
    // floor.
    boolean isTiny = (long) number.scale() - number.precision() > type.scale();
    BigDecimal floor =
        (isTiny ? BigDecimal.valueOf(number.signum(), type.scale() + 1) : number.min(largest))
            .setScale(type.scale(), RoundingMode.FLOOR);
    return new Literal(Value.ofUnscaled(floor.unscaledValue(), type), floor.compareTo(number) == 0);
  }

  /**
   * Converts a number to a decimal. A double with a fraction becomes the decimal that it prints as,
   * so that 0.1 is exactly a tenth.
   */
  private static @Nullable BigDecimal toDecimal(Object value) {
    if (value instanceof Double || value instanceof Float) {
      double real = ((Number) value).doubleValue();
      return !Double.isFinite(real)
          ? null
          : real == Math.rint(real) ? new BigDecimal(real) : new BigDecimal(value.toString());
    } else if (value instanceof BigInteger big) {
      return new BigDecimal(big);
    } else if (isIntegral(value)) {
      return BigDecimal.valueOf(((Number) value).longValue());
    }
    return value instanceof BigDecimal decimal ? decimal : null;
  }

  private static @Nullable Literal real(Object value, boolean isFloat) {
    double nearest;
    int order;
    if (value instanceof Double || value instanceof Float) {
      double given = ((Number) value).doubleValue();
      nearest = isFloat ? (float) given : given;
      order = Double.compare(nearest, given);
    } else {
      BigDecimal given = toDecimal(value);
      if (given == null) {
        return null;
      }
      nearest = isFloat ? given.floatValue() : given.doubleValue();
      order =
          Double.isFinite(nearest)
              ? new BigDecimal(nearest).compareTo(given)
              : nearest > 0 ? 1 : -1;
    }
    double below = isFloat ? Math.nextDown((float) nearest) : Math.nextDown(nearest);
    return new Literal(Value.of(order > 0 ? below : nearest), order == 0);
  }
}
