package io.carbyne.core.datamap;

import io.carbyne.core.expr.ExactTypes;
import io.carbyne.core.meta.DataMap;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Kind;
import io.carbyne.format.type.Layout;
import io.carbyne.format.type.Schema;
import io.carbyne.format.type.Type;
import java.util.Map;
import java.util.stream.IntStream;

/** Decides whether a derived file that was built under one schema is still valid under another. */
final class SchemaCompatibility {
  private SchemaCompatibility() {}

  static boolean holds(DataMap dataMap, Schema builtUnder, Schema current) {
    Map<Integer, Field> then = builtUnder.byId();
    Map<Integer, Field> now = current.byId();
    for (int id : dataMap.columnIds()) {
      Field before = then.get(id);
      Field after = now.get(id);
      // An index stays valid when one of its columns is dropped.
      boolean fits =
          after == null
              ? dataMap.isIndex()
              : before != null
                  && (dataMap.isIndex()
                      ? sameKeys(before.type(), after.type())
                      : sameValues(before.type(), after.type()));
      if (!fits) {
        return false;
      }
    }
    return true;
  }

  /** Whether an index gives a value the same key in both types. */
  private static boolean sameKeys(Type before, Type after) {
    if (before.isNested()) {
      return IntStream.range(0, before.children().size())
          .allMatch(i -> sameKeys(before.children().get(i).type(), after.children().get(i).type()));
    }
    boolean floatToDouble = before.kind() == Kind.FLOAT && after.kind() == Kind.DOUBLE;
    return floatToDouble || (before.layout() == after.layout() && before.scale() == after.scale());
  }

  /** Whether a pre-aggregate stores a value the same way in both types. */
  private static boolean sameValues(Type before, Type after) {
    return before.layout() == after.layout()
        && (before.layout() == Layout.BYTES || ExactTypes.holdsUnchanged(after, before));
  }
}
