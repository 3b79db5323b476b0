package io.carbyne.spark.data;

import io.carbyne.core.meta.ColumnDefaults;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Schema;
import io.carbyne.format.type.Type;
import io.carbyne.spark.catalyst.shim.Types;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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

/** Converts Carbyne's types to Spark's. */
public final class SparkTypes {
  static final String COLLATION = Field.COLLATION;

  /**
   * The field property that holds Spark's metadata as JSON: the comment, the default and anything
   * else.
   */
  static final String METADATA = ColumnDefaults.METADATA;

  private SparkTypes() {}

  public static StructType of(Schema schema) {
    return struct(schema.fields());
  }

  public static org.apache.spark.sql.connector.catalog.Column[] columns(Schema schema) {
    return Types.columns(of(schema));
  }

  /** The type that a table declares. */
  public static DataType of(Field field) {
    Type type = field.type();
    List<Field> children = type.children();
    return switch (type.kind()) {
      case BOOLEAN -> DataTypes.BooleanType;
      case TINYINT -> DataTypes.ByteType;
      case SMALLINT -> DataTypes.ShortType;
      case INT -> DataTypes.IntegerType;
      case BIGINT -> DataTypes.LongType;
      case FLOAT -> DataTypes.FloatType;
      case DOUBLE -> DataTypes.DoubleType;
      case DECIMAL -> new DecimalType(type.precision(), type.scale());
      case DATE -> DataTypes.DateType;
      case TIMESTAMP -> DataTypes.TimestampType;
      case TIMESTAMP_NTZ -> DataTypes.TimestampNTZType;
      case STRING ->
          field.isCollated()
              ? StringType.apply(field.properties().get(COLLATION))
              : DataTypes.StringType;
      case CHAR -> new CharType(type.precision());
      case VARCHAR -> new VarcharType(type.precision());
      case BINARY -> DataTypes.BinaryType;
      case ARRAY -> new ArrayType(of(children.get(0)), children.get(0).nullable());
      case MAP -> new MapType(of(children.get(0)), of(children.get(1)), children.get(1).nullable());
      case STRUCT -> struct(children);
    };
  }

  /** The type that a query sees, in which chars and varchars are strings. */
  public static DataType inQueries(Field field) {
    return Types.withoutLengths(of(field));
  }

  public static StructType inQueries(Schema schema) {
    return (StructType) Types.withoutLengths(of(schema));
  }

  /**
   * Returns the core's expression type for a Spark type, if the type is atomic and tables can store
   * it.
   */
  public static Optional<Type> atomic(DataType type) {
    if (type instanceof DecimalType decimal) {
      return decimal.scale() < 0
          ? Optional.empty()
          : Optional.of(Type.decimal(decimal.precision(), decimal.scale()));
    }
    return Optional.ofNullable(
        type instanceof StringType ? Type.STRING : NewFields.PLAIN.get(type));
  }

  /** Whether strings of this type are compared in some way other than by their bytes. */
  public static boolean isCollated(DataType type) {
    return type instanceof StringType text && !text.isUTF8BinaryCollation();
  }

  public static Metadata metadata(Map<String, String> properties) {
    String json = properties.get(METADATA);
    return json == null ? Metadata.empty() : Metadata.fromJson(json);
  }

  /** Returns a field's properties with Spark's metadata replaced. */
  public static Map<String, String> withMetadata(
      Map<String, String> properties, Metadata metadata) {
    Map<String, String> changed = new HashMap<>(properties);
    changed.put(METADATA, metadata.json());
    changed.remove(METADATA, Metadata.empty().json());
    return changed;
  }

  private static StructType struct(List<Field> fields) {
    return new StructType(
        fields.stream()
            .map(
                field ->
                    new StructField(
                        field.name(), of(field), field.nullable(), metadata(field.properties())))
            .toArray(StructField[]::new));
  }
}
