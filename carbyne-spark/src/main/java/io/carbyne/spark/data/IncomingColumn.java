package io.carbyne.spark.data;

import io.carbyne.core.meta.SchemaMerge;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Kind;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** A column of the rows that Spark writes, for the core to compare with the table's. */
public record IncomingColumn(String name, DataType type) implements SchemaMerge.Incoming {
  public static List<SchemaMerge.Incoming> allOf(StructType rows) {
    return Stream.of(rows.fields())
        .<SchemaMerge.Incoming>map(field -> new IncomingColumn(field.name(), field.dataType()))
        .toList();
  }

  @Override
  public boolean is(Kind nested) {
    return switch (nested) {
      case STRUCT -> type instanceof StructType;
      case ARRAY -> type instanceof ArrayType;
      case MAP -> type instanceof MapType;
      default -> false;
    };
  }

  @Override
  public boolean isNumber() {
    return type instanceof NumericType;
  }

  @Override
  public List<SchemaMerge.Incoming> children() {
    if (type instanceof ArrayType array) {
      return List.of(new IncomingColumn("element", array.elementType()));
    } else if (type instanceof MapType map) {
      return List.of(
          new IncomingColumn("key", map.keyType()), new IncomingColumn("value", map.valueType()));
    }
    return type instanceof StructType struct ? allOf(struct) : List.of();
  }

  @Override
  public Field toField() {
    return new NewFields(1).field(new StructField(name, type, true, Metadata.empty()));
  }
}
