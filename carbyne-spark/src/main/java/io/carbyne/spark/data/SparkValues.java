package io.carbyne.spark.data;

import static java.util.Objects.requireNonNull;

import io.carbyne.core.expr.Expr;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Kind;
import io.carbyne.format.type.Type;
import io.carbyne.format.type.Value;
import io.carbyne.format.vector.Batch;
import io.carbyne.format.vector.Vector;
import io.carbyne.spark.catalyst.shim.Conversions;
import io.carbyne.spark.catalyst.shim.Types;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Converts single atomic values to and from Catalyst's internal objects. */
public final class SparkValues {
  private SparkValues() {}

  /**
   * Converts Catalyst's object, which must have the Spark type that queries see for {@code type}.
   */
  public static Value toValue(Object value, Type type) {
    return switch (type.kind()) {
      case BOOLEAN -> Value.of((Boolean) value ? 1 : 0);
      case FLOAT, DOUBLE -> Value.of(((Number) value).doubleValue());
      case DECIMAL ->
          Value.ofUnscaled(
              ((Decimal) value).toJavaBigDecimal().setScale(type.scale()).unscaledValue(), type);
      case STRING, CHAR, VARCHAR -> Value.of(((UTF8String) value).copy().getBytes());
      case BINARY -> Value.of((byte[]) value);
      default -> Value.of(((Number) value).longValue());
    };
  }

  public static Expr.Constant toConstant(@Nullable Object value, Type type) {
    return new Expr.Constant(value == null ? null : toValue(value, type), type);
  }

  /** Pads a char. Chars are stored padded, but Spark does not pad a column's default. */
  public static UTF8String padded(UTF8String text, Type type) {
    return type.kind() == Kind.CHAR ? Types.pad(text, type.precision()) : text;
  }

  public static @Nullable Object toObject(@Nullable Value value, Field field) {
    Vector vector = Vector.of(field.type());
    vector.appendValue(value);
    DataType type = SparkTypes.inQueries(field);
    SparkBatch batch = new SparkBatch(new StructType().add(field.name(), type));
    return value == null ? null : batch.view(new Batch(List.of(vector), 1)).getRow(0).get(0, type);
  }

  /** Casts a user's text by ANSI rules, in the session's time zone. */
  public static Optional<Value> parse(@Nullable String text, Field field) {
    return Optional.ofNullable(text)
        .map(UTF8String::fromString)
        .map(
            given -> Conversions.ansiCast(given, DataTypes.StringType, SparkTypes.inQueries(field)))
        .map(value -> toValue(value, field.type()));
  }

  public static String format(Value value, Field field) {
    return Conversions.ansiCast(
            requireNonNull(toObject(value, field)),
            SparkTypes.inQueries(field),
            DataTypes.StringType)
        .toString();
  }
}
