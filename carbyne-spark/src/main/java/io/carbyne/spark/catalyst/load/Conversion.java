package io.carbyne.spark.catalyst.load;

import io.carbyne.format.CarbyneException;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Kind;
import io.carbyne.format.type.Layout;
import io.carbyne.format.type.Type;
import io.carbyne.load.value.ValueFormat;
import io.carbyne.spark.data.SparkTypes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DatetimeType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.FractionalType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * The expressions that convert a file's column to the type of the table's column. The fields of
 * structs are matched by name.
 *
 * @param value the converted value, which is null if the conversion failed
 * @param failed true, and never null, for a value that does not fit
 */
record Conversion(Column value, Column failed) {

  /**
   * Builds the conversion. {@code valueFormat} says how text is parsed when it is converted to
   * another type.
   */
  static Conversion of(Column given, DataType from, Field to, ValueFormat valueFormat) {
    Conversion conversion = convert(given, from, to, valueFormat);
    Column failed = conversion.failed.equalTo(true).eqNullSafe(true);
    return new Conversion(
        to.type().isNested()
            ? functions.when(functions.not(failed), conversion.value)
            : conversion.value,
        to.nullable() ? failed : failed.or(conversion.value.isNull()));
  }

  /** Returns a struct's field, or a null literal if the struct has no such field. */
  static Column fieldOf(Column struct, StructType type, Field wanted) {
    return find(type, wanted)
        .map(found -> struct.getField(found.name()))
        .orElse(functions.lit(null));
  }

  /** The type of {@link #fieldOf}. */
  static DataType typeOf(StructType type, Field wanted) {
    return find(type, wanted).map(StructField::dataType).orElse(DataTypes.NullType);
  }

  private static Conversion convert(
      Column given, DataType from, Field to, ValueFormat valueFormat) {
    List<Field> children = to.type().children();
    if (from instanceof NullType) {
      return new Conversion(
          functions.lit(null).cast(SparkTypes.inQueries(to)), functions.lit(false));
    } else if (from instanceof StructType struct && to.type().kind() == Kind.STRUCT) {
      return struct(given, struct, children, valueFormat);
    } else if (from instanceof ArrayType array && to.type().kind() == Kind.ARRAY) {
      Function<Column, Conversion> element =
          e -> of(e, array.elementType(), children.get(0), valueFormat);
      return new Conversion(
          functions.transform(given, (Column e) -> element.apply(e).value),
          functions.exists(given, e -> element.apply(e).failed));
    } else if (from instanceof MapType map && to.type().kind() == Kind.MAP) {
      Conversion keys =
          convert(
              functions.map_keys(given),
              new ArrayType(map.keyType(), true),
              to.withType(Type.array(children.get(0))),
              valueFormat);
      Conversion values =
          convert(
              functions.map_values(given),
              new ArrayType(map.valueType(), true),
              to.withType(Type.array(children.get(1))),
              valueFormat);
      Column repeats =
          functions.size(functions.array_distinct(keys.value)).notEqual(functions.size(keys.value));
      return new Conversion(
          functions.map_from_arrays(keys.value, values.value),
          keys.failed.or(values.failed).or(repeats));
    }
    return atomic(given, from, to, valueFormat);
  }

  private static Conversion atomic(Column given, DataType from, Field to, ValueFormat valueFormat) {
    DataType type = SparkTypes.inQueries(to);
    // Spark's cast treats a number as seconds since 1970, but files often use other units.
    boolean guessesUnit =
        (from instanceof NumericType && type instanceof DatetimeType)
            || (from instanceof DatetimeType && type instanceof NumericType);
    if (guessesUnit || !Cast.canAnsiCast(from, type)) {
      throw CarbyneException.invalid(
          "The files hold %s as %s, which cannot become %s. Use INSERT ... SELECT to convert it.",
          to.name(), from.simpleString(), to.type());
    }
    if (from instanceof StringType && to.type().layout() != Layout.BYTES) {
      Column value = functions.udf(new ParseText(to, valueFormat), type).apply(given);
      return new Conversion(value, functions.trim(given).notEqual("").and(value.isNull()));
    }
    Column cast = given.try_cast(type);
    Column value = fitted(functions.when(keepsMeaning(given, from, cast, type), cast), to.type());
    return new Conversion(value, given.isNotNull().and(value.isNull()));
  }

  /**
   * Returns a condition that is false where the cast changed a value in a way that a CSV load would
   * refuse.
   */
  private static Column keepsMeaning(Column given, DataType from, Column cast, DataType to) {
    boolean truncates =
        (from instanceof FractionalType && to instanceof IntegralType)
            || (from instanceof NumericType && to instanceof BooleanType)
            || (from instanceof DatetimeType && to instanceof DateType);
    if (truncates) {
      return cast.try_cast(from).equalTo(given);
    } else if (from instanceof DoubleType && to instanceof FloatType) {
      return functions.abs(cast).notEqual(Double.POSITIVE_INFINITY).or(cast.equalTo(given));
    } else if (from instanceof BinaryType && to instanceof StringType) {
      return functions.is_valid_utf8(cast);
    }
    return functions.lit(true);
  }

  private static Conversion struct(
      Column given, StructType from, List<Field> fields, ValueFormat valueFormat) {
    List<Column> values = new ArrayList<>();
    Column failed = functions.lit(false);
    for (Field field : fields) {
      Conversion child = of(fieldOf(given, from, field), typeOf(from, field), field, valueFormat);
      values.add(child.value.as(field.name()));
      failed = failed.or(child.failed);
    }
    return new Conversion(
        functions.when(given.isNotNull(), functions.struct(values.toArray(Column[]::new))),
        given.isNotNull().and(failed));
  }

  /**
   * Fits text to a char or varchar, or gives null if it is too long. Trailing spaces may be
   * dropped, as in an INSERT.
   */
  private static Column fitted(Column text, Type type) {
    if (type.kind() != Kind.CHAR && type.kind() != Kind.VARCHAR) {
      return text;
    }
    int length = type.precision();
    return functions.when(
        functions.length(functions.rtrim(text)).leq(length),
        type.kind() == Kind.CHAR
            ? functions.rpad(text, length, " ")
            : functions.substring(text, 1, length));
  }

  static Optional<StructField> find(StructType given, Field wanted) {
    return Arrays.stream(given.fields())
        .filter(f -> f.name().equalsIgnoreCase(wanted.name()))
        .findFirst();
  }
}
