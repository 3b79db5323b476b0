package io.carbyne.core.write;

import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import io.carbyne.format.type.Field;
import io.carbyne.format.vector.NestedVector;
import io.carbyne.format.vector.StructVector;
import io.carbyne.format.vector.Vector;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** Enforces NOT NULL, which engines rely on when they read. */
final class NullChecks {
  private NullChecks() {}

  static void check(Field column, Vector values) {
    check(column, column.name(), values, row -> false);
  }

  /** A field of a null struct is null whatever it is declared to be. */
  private static void check(Field field, String path, Vector values, IntPredicate parentIsNull) {
    if (!field.nullable()
        && values.hasNulls()
        && IntStream.range(0, values.size())
            .filter(values::isNull)
            .anyMatch(parentIsNull.negate())) {
      throw new CarbyneException(
          ErrorCode.BAD_RECORD,
          "Column %s is NOT NULL, and a row has no value for it. Correct the row, or allow nulls."
              .formatted(path));
    }
    List<Field> children = field.type().children();
    for (int i = 0; i < children.size(); i++) {
      check(
          children.get(i),
          path + "." + children.get(i).name(),
          ((NestedVector) values).child(i),
          values instanceof StructVector ? values::isNull : row -> false);
    }
  }
}
