package io.carbyne.api;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A column's type. Each {@link Kind} names the class of its values.
 *
 * <p>A numeric column also accepts a number of another class that it can hold exactly, and nothing
 * is rounded. Times are cut to microseconds, in rows and in conditions alike.
 */
public final class ColumnType {
  /** A type without its parameters. Later releases may add some. */
  public enum Kind {
    /** {@code Boolean}. */
    BOOLEAN,
    /** {@code Byte}. */
    TINYINT,
    /** {@code Short}. */
    SMALLINT,
    /** {@code Integer}. */
    INT,
    /** {@code Long}. */
    BIGINT,
    /** {@code Float}. */
    FLOAT,
    /** {@code Double}. */
    DOUBLE,
    /** {@code BigDecimal}. */
    DECIMAL,
    /** {@code LocalDate}. */
    DATE,
    /** {@code Instant}. */
    TIMESTAMP,
    /** {@code LocalDateTime}. */
    TIMESTAMP_NTZ,
    /** {@code String}. */
    STRING,
    /** {@code String}, padded with spaces to the length. */
    CHAR,
    /** {@code String} of at most the length. */
    VARCHAR,
    /** {@code byte[]}. A {@code ByteBuffer} is accepted too. */
    BINARY,
    /** {@code List}. */
    ARRAY,
    /** {@code Map}, with no null key. */
    MAP,
    /** {@link Row}. A {@code List} of its fields' values is accepted too. */
    STRUCT
  }

  public static final ColumnType BOOLEAN = plain(Kind.BOOLEAN);
  public static final ColumnType TINYINT = plain(Kind.TINYINT);
  public static final ColumnType SMALLINT = plain(Kind.SMALLINT);
  public static final ColumnType INT = plain(Kind.INT);
  public static final ColumnType BIGINT = plain(Kind.BIGINT);
  public static final ColumnType FLOAT = plain(Kind.FLOAT);
  public static final ColumnType DOUBLE = plain(Kind.DOUBLE);
  public static final ColumnType DATE = plain(Kind.DATE);
  public static final ColumnType TIMESTAMP = plain(Kind.TIMESTAMP);
  public static final ColumnType TIMESTAMP_NTZ = plain(Kind.TIMESTAMP_NTZ);
  public static final ColumnType STRING = plain(Kind.STRING);
  public static final ColumnType BINARY = plain(Kind.BINARY);

  private final Kind kind;
  private final int precision;
  private final int scale;
  private final List<Column> children;

  private ColumnType(Kind kind, int precision, int scale, List<Column> children) {
    this.kind = kind;
    this.precision = precision;
    this.scale = scale;
    this.children = children;
  }

  private static ColumnType plain(Kind kind) {
    return new ColumnType(kind, 0, 0, List.of());
  }

  /** Up to 38 digits, of which {@code scale} follow the point. */
  public static ColumnType decimal(int precision, int scale) {
    return new ColumnType(Kind.DECIMAL, precision, scale, List.of());
  }

  /** SQL's {@code char}. The length counts code points. */
  public static ColumnType fixedChar(int length) {
    return text(Kind.CHAR, length);
  }

  /** SQL's {@code varchar}. The length counts code points. */
  public static ColumnType varchar(int length) {
    return text(Kind.VARCHAR, length);
  }

  private static ColumnType text(Kind kind, int length) {
    if (length < 0) {
      throw TableException.invalid("A " + kind + " cannot have the length " + length + ".");
    }
    return new ColumnType(kind, length, 0, List.of());
  }

  public static ColumnType array(ColumnType element) {
    return new ColumnType(Kind.ARRAY, 0, 0, List.of(Column.of("element", element)));
  }

  public static ColumnType map(ColumnType key, ColumnType value) {
    return new ColumnType(
        Kind.MAP, 0, 0, List.of(Column.of("key", key).notNull(), Column.of("value", value)));
  }

  public static ColumnType struct(Column... fields) {
    return new ColumnType(Kind.STRUCT, 0, 0, List.of(fields));
  }

  public Kind kind() {
    return kind;
  }

  /** A decimal's digits, or the length of a char or varchar. Otherwise 0. */
  public int precision() {
    return precision;
  }

  /** A decimal's digits after the point. Otherwise 0. */
  public int scale() {
    return scale;
  }

  /** An array's element, a map's key and value, or a struct's fields. */
  public List<Column> children() {
    return children;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ColumnType that
        && kind == that.kind
        && precision == that.precision
        && scale == that.scale
        && children.equals(that.children);
  }

  @Override
  public int hashCode() {
    return Objects.hash(kind, precision, scale, children);
  }

  /** The type in SQL syntax. */
  @Override
  public String toString() {
    return kind.name().toLowerCase(Locale.ROOT)
        + switch (kind) {
          case DECIMAL -> "(" + precision + "," + scale + ")";
          case CHAR, VARCHAR -> "(" + precision + ")";
          case ARRAY, MAP, STRUCT ->
              children.stream()
                  .map(child -> (kind == Kind.STRUCT ? child : child.type()).toString())
                  .collect(joining(",", "<", ">"));
          default -> "";
        };
  }
}
