package io.carbyne.core.meta;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.carbyne.format.CarbyneException;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Kind;
import io.carbyne.format.type.Value;
import java.util.Arrays;
import java.util.List;

/**
 * The rules for a column's two defaults. The <em>initial</em> default is a value, which the rows
 * from before the column was added read as. The <em>current</em> default is an expression in
 * Spark's SQL, which an INSERT that leaves the column out must evaluate.
 */
public final class ColumnDefaults {
  /** The property of a field that holds a JSON object with its comment and current default. */
  public static final String METADATA = "spark.metadata";

  /** The member of that object that holds the current default. */
  public static final String CURRENT_DEFAULT = "CURRENT_DEFAULT";

  private ColumnDefaults() {}

  /** Refuses an initial default for a column whose values are not atomic. */
  public static void requireAtomic(Field column) {
    if (column.type().isNested()) {
      throw CarbyneException.invalid(
          "Column %s is of a nested type, so the rows there can only be null in it. Add it with no"
              + " default, and then set one.",
          column.name());
    }
  }

  /** An initial default as the column stores it, which for a char is padded to its length. */
  static Value stored(Field column, Value given) {
    requireAtomic(column);
    if (column.type().kind() != Kind.CHAR || !(given instanceof Value.Bytes text)) {
      return given;
    }
    byte[] bytes = text.value();
    long characters = new String(bytes, UTF_8).codePoints().count();
    byte[] padded =
        Arrays.copyOf(
            bytes, bytes.length + (int) Math.max(0, column.type().precision() - characters));
    Arrays.fill(padded, bytes.length, padded.length, (byte) ' ');
    return Value.of(padded);
  }

  /** For an engine that cannot evaluate current defaults: refuses an INSERT that would need one. */
  public static void refuseOmitted(List<Field> omitted, String engine) {
    for (Field column : omitted) {
      if (column.properties().getOrDefault(METADATA, "").contains("\"" + CURRENT_DEFAULT + "\":")) {
        throw CarbyneException.invalid(
            "The INSERT leaves out column %s, which has a default, and %s would store null in its place. Name the column, and give it a value.",
            column.name(), engine);
      }
    }
  }
}
