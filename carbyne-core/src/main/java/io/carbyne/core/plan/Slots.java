package io.carbyne.core.plan;

import static java.util.Objects.requireNonNull;

import io.carbyne.core.expr.Expr;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Schema;
import java.util.HashMap;
import java.util.Map;
import java.util.function.ToIntFunction;

/** The slots of one scan's fields. */
final class Slots {
  private final Map<Integer, Field> bySlot = new HashMap<>();
  private final Map<Integer, Integer> byFieldId = new HashMap<>();

  /** The function is asked once for each field, at any depth. */
  Slots(Schema schema, ToIntFunction<Field> slotOf) {
    for (Field field : schema.allFields()) {
      int slot = slotOf.applyAsInt(field);
      bySlot.put(slot, field);
      byFieldId.put(field.id(), slot);
    }
  }

  Expr.Column column(Field field) {
    // The hidden column of row addresses is in no schema, so its id serves as its slot, which no
    // other column uses.
    return new Expr.Column(
        byFieldId.getOrDefault(field.id(), field.id()), Expr.Column.of(field).type());
  }

  Field field(int slot) {
    return requireNonNull(bySlot.get(slot), "The slot is not of this scan");
  }

  Expr toFieldIds(Expr expr) {
    return expr.mapColumns(column -> new Expr.Column(field(column.slot()).id(), column.type()));
  }
}
