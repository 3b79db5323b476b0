package io.carbyne.format.type;

import static java.util.stream.Collectors.joining;

import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import java.io.Serializable;
import java.util.List;
import java.util.Locale;

/**
 * A column's type.
 *
 * @param precision a decimal's digits, or the characters of a char or varchar; otherwise 0
 * @param children an array's element, a map's key and value, or a struct's fields
 */
public record Type(Kind kind, int precision, int scale, List<Field> children)
    implements Serializable {
  public static final int MAX_DECIMAL_DIGITS = 38;
  public static final int MAX_LONG_DIGITS = 18;

  public static final Type BOOLEAN = of(Kind.BOOLEAN);
  public static final Type TINYINT = of(Kind.TINYINT);
  public static final Type SMALLINT = of(Kind.SMALLINT);
  public static final Type INT = of(Kind.INT);
  public static final Type BIGINT = of(Kind.BIGINT);
  public static final Type FLOAT = of(Kind.FLOAT);
  public static final Type DOUBLE = of(Kind.DOUBLE);
  public static final Type DATE = of(Kind.DATE);
  public static final Type TIMESTAMP = of(Kind.TIMESTAMP);
  public static final Type TIMESTAMP_NTZ = of(Kind.TIMESTAMP_NTZ);
  public static final Type STRING = of(Kind.STRING);
  public static final Type BINARY = of(Kind.BINARY);

  public Type {
    children = List.copyOf(children);
    boolean childrenFit =
        switch (kind) {
          case ARRAY -> children.size() == 1;
          case MAP -> children.size() == 2;
          case STRUCT -> true;
          default -> children.isEmpty();
        };
    if (!childrenFit) {
      throw new IllegalArgumentException(kind + " cannot have " + children.size() + " children");
    }
    if (kind == Kind.DECIMAL
        && (precision < 1 || precision > MAX_DECIMAL_DIGITS || scale < 0 || scale > precision)) {
      throw new CarbyneException(
          ErrorCode.INVALID_ARGUMENT,
          "decimal(%s,%s) is not a valid type. Use 1 to %s digits, and a scale from 0 to the digits."
              .formatted(precision, scale, MAX_DECIMAL_DIGITS));
    }
  }

  private static Type of(Kind kind) {
    return new Type(kind, 0, 0, List.of());
  }

  public static Type decimal(int precision, int scale) {
    return new Type(Kind.DECIMAL, precision, scale, List.of());
  }

  public static Type fixedChar(int length) {
    return new Type(Kind.CHAR, length, 0, List.of());
  }

  public static Type varchar(int length) {
    return new Type(Kind.VARCHAR, length, 0, List.of());
  }

  public static Type array(Field element) {
    return new Type(Kind.ARRAY, 0, 0, List.of(element));
  }

  public static Type map(Field key, Field value) {
    return new Type(Kind.MAP, 0, 0, List.of(key, value));
  }

  public static Type struct(List<Field> fields) {
    return new Type(Kind.STRUCT, 0, 0, fields);
  }

  public Layout layout() {
    return switch (kind) {
      case BOOLEAN, TINYINT, SMALLINT, INT, BIGINT, DATE, TIMESTAMP, TIMESTAMP_NTZ ->
          Layout.INTEGRAL;
      case FLOAT -> Layout.FLOAT_BITS;
      case DOUBLE -> Layout.DOUBLE_BITS;
      case DECIMAL -> precision <= MAX_LONG_DIGITS ? Layout.INTEGRAL : Layout.WIDE_DECIMAL;
      case STRING, CHAR, VARCHAR, BINARY -> Layout.BYTES;
      case ARRAY, MAP -> Layout.LIST;
      case STRUCT -> Layout.STRUCT;
    };
  }

  public boolean isNested() {
    return kind == Kind.ARRAY || kind == Kind.MAP || kind == Kind.STRUCT;
  }

  /** The type in SQL syntax. */
  @Override
  public String toString() {
    String name = kind.name().toLowerCase(Locale.ROOT);
    return switch (kind) {
      case DECIMAL -> name + "(" + precision + "," + scale + ")";
      case CHAR, VARCHAR -> name + "(" + precision + ")";
      case ARRAY, MAP ->
          children.stream().map(c -> c.type().toString()).collect(joining(",", name + "<", ">"));
      case STRUCT ->
          children.stream()
              .map(c -> c.name() + ":" + c.type())
              .collect(joining(",", name + "<", ">"));
      default -> name;
    };
  }
}
