package io.carbyne.arrow;

import io.carbyne.api.Column;
import io.carbyne.api.ColumnType;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import java.util.List;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.complex.MapVector;
import org.apache.arrow.vector.dictionary.Dictionary;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;

/** Converts between Carbyne's columns and Arrow's fields. */
final class ArrowTypes {
  private ArrowTypes() {}

  static List<Field> toFields(List<Column> columns) {
    return columns.stream().map(ArrowTypes::toField).toList();
  }

  private static Field toField(Column column) {
    List<Field> children = toFields(column.type().children());
    if (column.type().kind() == ColumnType.Kind.MAP) {
      children =
          List.of(
              new Field(
                  MapVector.DATA_VECTOR_NAME,
                  FieldType.notNullable(ArrowType.Struct.INSTANCE),
                  children));
    }
    return new Field(
        column.name(), new FieldType(column.isNullable(), toArrow(column.type()), null), children);
  }

  private static ArrowType toArrow(ColumnType type) {
    return switch (type.kind()) {
      case BOOLEAN -> ArrowType.Bool.INSTANCE;
      case TINYINT -> new ArrowType.Int(Byte.SIZE, true);
      case SMALLINT -> new ArrowType.Int(Short.SIZE, true);
      case INT -> new ArrowType.Int(Integer.SIZE, true);
      case BIGINT -> new ArrowType.Int(Long.SIZE, true);
      case FLOAT -> new ArrowType.FloatingPoint(FloatingPointPrecision.SINGLE);
      case DOUBLE -> new ArrowType.FloatingPoint(FloatingPointPrecision.DOUBLE);
      case DECIMAL -> new ArrowType.Decimal(type.precision(), type.scale(), 2 * Long.SIZE);
      case DATE -> new ArrowType.Date(DateUnit.DAY);
      case TIMESTAMP -> new ArrowType.Timestamp(TimeUnit.MICROSECOND, "UTC");
      case TIMESTAMP_NTZ -> new ArrowType.Timestamp(TimeUnit.MICROSECOND, null);
      case STRING, CHAR, VARCHAR -> ArrowType.Utf8.INSTANCE;
      case BINARY -> ArrowType.Binary.INSTANCE;
      case ARRAY -> ArrowType.List.INSTANCE;
      case MAP -> new ArrowType.Map(false);
      case STRUCT -> ArrowType.Struct.INSTANCE;
    };
  }

  static List<Column> toColumns(List<Field> fields, DictionaryProvider dictionaries) {
    return fields.stream()
        .map(
            field -> {
              Column column = Column.of(field.getName(), toType(field, dictionaries));
              return field.isNullable() ? column : column.notNull();
            })
        .toList();
  }

  /** The narrowest type that holds every value of a field. */
  static ColumnType toType(Field field, DictionaryProvider dictionaries) {
    if (field.getDictionary() != null) {
      return toType(valuesOf(field, dictionaries).getField(), dictionaries);
    }
    ArrowType type = field.getType();
    if (type instanceof ArrowType.ExtensionType) {
      throw unsupported(field);
    }
    List<Field> children = field.getChildren();
    return switch (type.getTypeID()) {
      case Bool -> ColumnType.BOOLEAN;
      case Int -> integerType((ArrowType.Int) type);
      case FloatingPoint ->
          ((ArrowType.FloatingPoint) type).getPrecision() == FloatingPointPrecision.DOUBLE
              ? ColumnType.DOUBLE
              : ColumnType.FLOAT;
      case Decimal ->
          ColumnType.decimal(
              ((ArrowType.Decimal) type).getPrecision(), ((ArrowType.Decimal) type).getScale());
      case Date -> ColumnType.DATE;
      case Timestamp ->
          ((ArrowType.Timestamp) type).getTimezone() == null
              ? ColumnType.TIMESTAMP_NTZ
              : ColumnType.TIMESTAMP;
      case Utf8, LargeUtf8, Utf8View, Null -> ColumnType.STRING;
      case Binary, LargeBinary, BinaryView, FixedSizeBinary -> ColumnType.BINARY;
      case List, LargeList, FixedSizeList ->
          ColumnType.array(toType(children.get(0), dictionaries));
      case Map -> {
        List<Field> entry = children.get(0).getChildren();
        yield ColumnType.map(
            toType(entry.get(0), dictionaries), toType(entry.get(1), dictionaries));
      }
      case Struct -> ColumnType.struct(toColumns(children, dictionaries).toArray(Column[]::new));
      default -> throw unsupported(field);
    };
  }

  private static CarbyneException unsupported(Field field) {
    return new CarbyneException(
        ErrorCode.UNSUPPORTED,
        "Column %s has Arrow's type %s, which Carbyne does not store. Cast it to another."
            .formatted(field.getName(), field.getType()));
  }

  private static ColumnType integerType(ArrowType.Int type) {
    return switch (type.getIsSigned() ? type.getBitWidth() : 2 * type.getBitWidth()) {
      case Byte.SIZE -> ColumnType.TINYINT;
      case Short.SIZE -> ColumnType.SMALLINT;
      case Integer.SIZE -> ColumnType.INT;
      case Long.SIZE -> ColumnType.BIGINT;
      default -> ColumnType.decimal(20, 0);
    };
  }

  static FieldVector valuesOf(Field encoded, DictionaryProvider dictionaries) {
    Dictionary dictionary = dictionaries.lookup(encoded.getDictionary().getId());
    if (dictionary == null) {
      throw CarbyneException.invalid(
          "Column %s needs a dictionary. Write it from a stream that has one.", encoded.getName());
    }
    return dictionary.getVector();
  }
}
