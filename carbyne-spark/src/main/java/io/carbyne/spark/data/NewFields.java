package io.carbyne.spark.data;

import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Schema;
import io.carbyne.format.type.Type;
import io.carbyne.spark.catalyst.shim.Types;
import java.util.Arrays;
import java.util.Map;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.CharType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.VarcharType;

/** Makes Carbyne's fields from Spark's, numbering them as it goes. */
public final class NewFields {
  /** The types that have no parameters. */
  public static final Map<DataType, Type> PLAIN =
      Map.ofEntries(
          Map.entry(DataTypes.BooleanType, Type.BOOLEAN),
          Map.entry(DataTypes.ByteType, Type.TINYINT),
          Map.entry(DataTypes.ShortType, Type.SMALLINT),
          Map.entry(DataTypes.IntegerType, Type.INT),
          Map.entry(DataTypes.LongType, Type.BIGINT),
          Map.entry(DataTypes.FloatType, Type.FLOAT),
          Map.entry(DataTypes.DoubleType, Type.DOUBLE),
          Map.entry(DataTypes.DateType, Type.DATE),
          Map.entry(DataTypes.TimestampType, Type.TIMESTAMP),
          Map.entry(DataTypes.TimestampNTZType, Type.TIMESTAMP_NTZ),
          Map.entry(DataTypes.BinaryType, Type.BINARY));

  private int nextId;

  public NewFields(int firstId) {
    nextId = firstId;
  }

  public Schema schema(StructType columns) {
    return new Schema(Arrays.stream(columns.fields()).map(this::field).toList());
  }

  public Field field(StructField field) {
    return field(field, field.name());
  }

  private Field field(StructField field, String column) {
    int id = nextId++;
    Map<String, String> properties =
        field.dataType() instanceof StringType text && !text.isUTF8BinaryCollation()
            ? Map.of(SparkTypes.COLLATION, Types.collationName(text))
            : Map.of();
    return new Field(
        id,
        field.name(),
        type(field.dataType(), column),
        field.nullable(),
        SparkTypes.withMetadata(properties, field.metadata()));
  }

  private Field part(String name, DataType type, boolean nullable, String column) {
    return field(new StructField(name, type, nullable, Metadata.empty()), column);
  }

  private Type type(DataType type, String column) {
    if (type instanceof DecimalType decimal) {
      return Type.decimal(decimal.precision(), decimal.scale());
    } else if (type instanceof CharType text) {
      return Type.fixedChar(text.length());
    } else if (type instanceof VarcharType text) {
      return Type.varchar(text.length());
    } else if (type instanceof StringType) {
      return Type.STRING;
    } else if (type instanceof ArrayType array) {
      return Type.array(part("element", array.elementType(), array.containsNull(), column));
    } else if (type instanceof MapType map) {
      return Type.map(
          part("key", map.keyType(), false, column),
          part("value", map.valueType(), map.valueContainsNull(), column));
    } else if (type instanceof StructType struct) {
      return Type.struct(Arrays.stream(struct.fields()).map(f -> field(f, column)).toList());
    }
    Type plain = PLAIN.get(type);
    if (plain == null) {
      throw new CarbyneException(
          ErrorCode.UNSUPPORTED,
          "Column %s has the type %s, which Carbyne does not store. Cast it to another, such as STRING."
              .formatted(column, type.sql()));
    }
    return plain;
  }
}
