package io.carbyne.hive;

import io.carbyne.format.type.Field;
import io.carbyne.format.type.Kind;
import io.carbyne.format.type.Type;
import io.carbyne.format.type.Value;
import java.math.BigDecimal;
import java.util.Optional;
import org.apache.hadoop.hive.common.type.Date;
import org.apache.hadoop.hive.common.type.HiveDecimal;
import org.apache.hadoop.hive.common.type.HiveVarchar;
import org.apache.hadoop.hive.common.type.Timestamp;
import org.apache.hadoop.hive.common.type.TimestampTZ;
import org.apache.hadoop.hive.ql.plan.ExprNodeConstantDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.serde2.typeinfo.DecimalTypeInfo;
import org.jspecify.annotations.Nullable;

/**
 * Converts Hive's constants to a field's values, for the types that Hive and Carbyne compare alike.
 * Floats are excluded, because Hive orders NaN differently in rows and in batches. So are chars,
 * because Hive ignores their padding.
 */
final class Constants {
  private Constants() {}

  static boolean isText(Field field) {
    Kind kind = HiveTypes.kindOf(field);
    return kind == Kind.STRING || kind == Kind.VARCHAR;
  }

  /**
   * Converts a constant. {@code ordered} says that the comparison tests order and not only
   * equality.
   */
  static Optional<Value> toValue(Field field, ExprNodeDesc expression, boolean ordered) {
    if (!(expression instanceof ExprNodeConstantDesc literal)) {
      return Optional.empty();
    }
    Object constant = literal.getValue();
    return Optional.ofNullable(
        switch (HiveTypes.kindOf(field)) {
          case BOOLEAN -> constant instanceof Boolean flag ? Value.of(flag ? 1 : 0) : null;
          case TINYINT, SMALLINT, INT, BIGINT ->
              isInteger(constant) ? Value.of(((Number) constant).longValue()) : null;
          case DECIMAL -> decimal(field.type(), literal);
          case DATE -> constant instanceof Date day ? Value.of(day.toEpochDay()) : null;
          case TIMESTAMP ->
              constant instanceof TimestampTZ time
                  ? micros(time.getEpochSecond(), time.getNanos())
                  : null;
          case TIMESTAMP_NTZ ->
              constant instanceof Timestamp time
                  ? micros(time.toEpochSecond(), time.getNanos())
                  : null;
          case STRING, VARCHAR ->
              constant instanceof String || constant instanceof HiveVarchar
                  ? text(constant.toString(), ordered)
                  : null;
          default -> null;
        });
  }

  private static boolean isInteger(@Nullable Object constant) {
    return constant instanceof Long
        || constant instanceof Integer
        || constant instanceof Short
        || constant instanceof Byte;
  }

  /**
   * Converts a decimal, or returns null if it is unsafe to compare. Hive rounds both sides of a
   * comparison if no decimal type holds them both.
   */
  private static @Nullable Value decimal(Type type, ExprNodeConstantDesc literal) {
    if (!(literal.getValue() instanceof HiveDecimal decimal)
        || !(literal.getTypeInfo() instanceof DecimalTypeInfo declared)) {
      return null;
    }
    int wholeDigits =
        Math.max(type.precision() - type.scale(), declared.precision() - declared.scale());
    if (wholeDigits + Math.max(type.scale(), declared.scale()) > Type.MAX_DECIMAL_DIGITS
        || decimal.scale() > type.scale()) {
      return null;
    }
    BigDecimal scaled = decimal.bigDecimalValue().setScale(type.scale());
    return scaled.precision() > type.precision()
        ? null
        : Value.ofUnscaled(scaled.unscaledValue(), type);
  }

  private static @Nullable Value micros(long seconds, int nanos) {
    return nanos % 1000 == 0 && Math.abs(seconds) < Long.MAX_VALUE / 1_000_000
        ? Value.of(seconds * 1_000_000 + nanos / 1000)
        : null;
  }

  /**
   * Converts text, or returns null if its order is ambiguous. Hive orders text as UTF-8 or as
   * UTF-16, depending on the plan, and the two agree only below the surrogates.
   */
  private static @Nullable Value text(String text, boolean ordered) {
    return ordered && text.chars().anyMatch(unit -> unit >= Character.MIN_SURROGATE)
        ? null
        : Value.of(text);
  }
}
