package io.carbyne.spark.read;

import static java.util.Objects.requireNonNull;

import io.carbyne.core.connect.RowChangeOperation;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Schema;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructType;

/** Finds the columns and nested fields that Spark asks a scan for. */
final class Projection {
  private Projection() {}

  static Schema of(Schema table, StructType wanted) {
    List<Field> readable = new ArrayList<>(List.of(RowChangeOperation.ROW_ADDRESS));
    readable.addAll(table.fields());
    return new Schema(select(readable, wanted));
  }

  private static List<Field> select(List<Field> fields, StructType wanted) {
    Map<String, Field> byName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    fields.forEach(field -> byName.put(field.name(), field));
    return Arrays.stream(wanted.fields())
        .map(field -> prune(requireNonNull(byName.get(field.name())), field.dataType()))
        .toList();
  }

  private static Field prune(Field field, DataType wanted) {
    List<Field> children = field.type().children();
    if (wanted instanceof StructType struct) {
      return field.withChildren(select(children, struct));
    } else if (wanted instanceof ArrayType array) {
      return field.withChildren(List.of(prune(children.get(0), array.elementType())));
    } else if (wanted instanceof MapType map) {
      return field.withChildren(
          List.of(prune(children.get(0), map.keyType()), prune(children.get(1), map.valueType())));
    }
    return field;
  }
}
