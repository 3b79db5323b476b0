package io.carbyne.spark.catalyst.load;

import io.carbyne.core.meta.Names;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Kind;
import io.carbyne.format.type.Schema;
import io.carbyne.format.type.Type;
import io.carbyne.load.source.FieldUsage;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Compares the columns of a Parquet or ORC file with a table's, at every depth. */
final class SchemaMatch {
  private final Set<String> ignored;
  private final Set<String> leftOut = new HashSet<>();
  private final Set<String> lacked = new HashSet<>();
  private final Set<String> had = new HashSet<>();

  private final Map<String, String> nearMisses = new TreeMap<>();

  private SchemaMatch(Set<String> ignored) {
    this.ignored = ignored;
  }

  /**
   * Matches a file's schema to the columns. It fails if the file lacks a column but has an unused
   * field with nearly the same name.
   */
  static FieldUsage of(String file, StructType stored, Schema columns, Set<String> ignored) {
    SchemaMatch match = new SchemaMatch(ignored);
    match.compare(stored, columns.fields(), "");
    match.nearMisses.forEach(
        (column, field) -> {
          throw FieldUsage.misspelt(file, field, column);
        });
    return new FieldUsage(match.leftOut, match.lacked, match.had);
  }

  /** The paths of the columns, and of their structs' fields, that the file has. */
  static Set<String> held(StructType stored, Schema columns) {
    SchemaMatch match = new SchemaMatch(Set.of());
    match.compare(stored, columns.fields(), "");
    return match.had;
  }

  private void compare(StructType stored, List<Field> wanted, String prefix) {
    List<String> others = new ArrayList<>(List.of(stored.fieldNames()));
    List<String> missing = new ArrayList<>();
    for (Field field : wanted) {
      StructField found = Conversion.find(stored, field).orElse(null);
      if (found == null) {
        missing.add(field.name());
      } else {
        others.remove(found.name());
        had.add(prefix + field.name());
        descend(found.dataType(), field.type(), prefix + field.name() + ".");
      }
    }
    others.removeIf(name -> ignored.contains((prefix + name).toLowerCase(Locale.ROOT)));
    for (String column : missing) {
      lacked.add(prefix + column);
      Names.closest(column, others)
          .ifPresent(near -> nearMisses.put(prefix + column, prefix + near));
    }
    others.forEach(name -> leftOut.add(prefix + name));
  }

  private void descend(DataType stored, Type wanted, String prefix) {
    List<Field> parts = wanted.children();
    if (stored instanceof StructType struct && wanted.kind() == Kind.STRUCT) {
      compare(struct, parts, prefix);
    } else if (stored instanceof ArrayType array && wanted.kind() == Kind.ARRAY) {
      descend(array.elementType(), parts.get(0).type(), prefix);
    } else if (stored instanceof MapType map && wanted.kind() == Kind.MAP) {
      descend(map.keyType(), parts.get(0).type(), prefix);
      descend(map.valueType(), parts.get(1).type(), prefix);
    }
  }
}
