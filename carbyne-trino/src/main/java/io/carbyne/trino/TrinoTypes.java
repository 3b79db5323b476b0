package io.carbyne.trino;

import io.airlift.slice.Slice;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Kind;
import io.carbyne.format.type.Value;
import io.trino.spi.type.ArrayType;
import io.trino.spi.type.BigintType;
import io.trino.spi.type.BooleanType;
import io.trino.spi.type.CharType;
import io.trino.spi.type.DateType;
import io.trino.spi.type.DecimalType;
import io.trino.spi.type.DoubleType;
import io.trino.spi.type.Int128;
import io.trino.spi.type.IntegerType;
import io.trino.spi.type.LongTimestampWithTimeZone;
import io.trino.spi.type.MapType;
import io.trino.spi.type.RealType;
import io.trino.spi.type.RowType;
import io.trino.spi.type.SmallintType;
import io.trino.spi.type.TimestampType;
import io.trino.spi.type.TimestampWithTimeZoneType;
import io.trino.spi.type.TinyintType;
import io.trino.spi.type.Type;
import io.trino.spi.type.TypeOperators;
import io.trino.spi.type.VarbinaryType;
import io.trino.spi.type.VarcharType;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Converts Carbyne's types to Trino's, and Trino's constants to Carbyne's values. */
record TrinoTypes(TypeOperators operators) {
  static final long MICROS_PER_MILLI = 1000;
  static final int PICOS_PER_MICRO = 1_000_000;

  private static final Map<Type, Kind> SCALAR_KINDS =
      Map.of(
          BooleanType.BOOLEAN, Kind.BOOLEAN,
          TinyintType.TINYINT, Kind.TINYINT,
          SmallintType.SMALLINT, Kind.SMALLINT,
          IntegerType.INTEGER, Kind.INT,
          BigintType.BIGINT, Kind.BIGINT,
          RealType.REAL, Kind.FLOAT,
          DoubleType.DOUBLE, Kind.DOUBLE,
          DateType.DATE, Kind.DATE,
          VarcharType.VARCHAR, Kind.STRING);

  Type of(Field field) {
    int precision = field.type().precision();
    List<Field> children = field.type().children();
    return switch (field.type().kind()) {
      case BOOLEAN -> BooleanType.BOOLEAN;
      case TINYINT -> TinyintType.TINYINT;
      case SMALLINT -> SmallintType.SMALLINT;
      case INT -> IntegerType.INTEGER;
      case BIGINT -> BigintType.BIGINT;
      case FLOAT -> RealType.REAL;
      case DOUBLE -> DoubleType.DOUBLE;
      case DECIMAL -> DecimalType.createDecimalType(precision, field.type().scale());
      case DATE -> DateType.DATE;
      case TIMESTAMP -> TimestampWithTimeZoneType.TIMESTAMP_TZ_MICROS;
      case TIMESTAMP_NTZ -> TimestampType.TIMESTAMP_MICROS;
      case STRING -> VarcharType.VARCHAR;
      case CHAR ->
          precision <= CharType.MAX_LENGTH
              ? CharType.createCharType(precision)
              : VarcharType.VARCHAR;
      case VARCHAR ->
          precision <= VarcharType.MAX_LENGTH
              ? VarcharType.createVarcharType(precision)
              : VarcharType.VARCHAR;
      case BINARY -> VarbinaryType.VARBINARY;
      case ARRAY -> new ArrayType(of(children.get(0)));
      case MAP -> new MapType(of(children.get(0)), of(children.get(1)), operators);
      case STRUCT ->
          RowType.from(
              children.stream().map(child -> RowType.field(child.name(), of(child))).toList());
    };
  }

  /** Whether Trino has a type for the field. It has none for a struct with no fields. */
  static boolean canHold(Field field) {
    List<Field> children = field.type().children();
    return children.isEmpty()
        ? field.type().kind() != Kind.STRUCT
        : children.stream().allMatch(TrinoTypes::canHold);
  }

  /**
   * Whether Trino orders the field's values as Carbyne does, apart from NaN. Chars differ, because
   * Trino ignores their padding.
   */
  static boolean isComparable(Field field) {
    return !field.type().isNested() && field.type().kind() != Kind.CHAR;
  }

  static boolean hasNaN(Field field) {
    return field.type().kind() == Kind.FLOAT || field.type().kind() == Kind.DOUBLE;
  }

  /** Whether Trino and Carbyne agree on which values are equal, and on their order. */
  static boolean comparesAlike(Field field) {
    return isComparable(field) && !hasNaN(field);
  }

  /**
   * Returns the core's type for a function's operand or result, if the core can compute with it.
   */
  static Optional<io.carbyne.format.type.Type> toScalarType(Type type) {
    return type instanceof DecimalType decimal
        ? Optional.of(
            io.carbyne.format.type.Type.decimal(decimal.getPrecision(), decimal.getScale()))
        : Optional.ofNullable(SCALAR_KINDS.get(type))
            .map(kind -> new io.carbyne.format.type.Type(kind, 0, 0, List.of()));
  }

  /** Converts a constant of a comparable type from the form in which Trino's planner holds it. */
  static Value toValue(io.carbyne.format.type.Type type, Object constant) {
    if (constant instanceof Long stored) {
      return Value.ofStored(stored, type.layout());
    } else if (constant instanceof Double real) {
      return Value.of(real.doubleValue());
    } else if (constant instanceof Boolean flag) {
      return Value.of(flag ? 1 : 0);
    } else if (constant instanceof Int128 digits) {
      return Value.ofUnscaled(digits.toBigInteger(), type);
    } else if (constant instanceof LongTimestampWithTimeZone time) {
      return Value.of(
          time.getEpochMillis() * MICROS_PER_MILLI + time.getPicosOfMilli() / PICOS_PER_MICRO);
    }
    return Value.of(((Slice) constant).getBytes());
  }
}
