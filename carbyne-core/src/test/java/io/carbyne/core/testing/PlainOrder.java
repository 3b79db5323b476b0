package io.carbyne.core.testing;

import io.carbyne.core.scan.ColumnOrder;
import io.carbyne.format.testing.PlainFilter;
import io.carbyne.format.testing.RandomData;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Schema;
import io.carbyne.format.type.Value;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/** The oracle for sorting. */
public final class PlainOrder {
  private PlainOrder() {}

  public static Comparator<List<Object>> by(Schema schema, List<ColumnOrder> keys) {
    Comparator<List<Object>> order = Comparator.comparingInt(row -> 0);
    for (ColumnOrder key : keys) {
      Field field = schema.byId().get(key.columnId());
      int column = schema.fields().indexOf(field);
      Comparator<Value> values =
          key.descending() ? Comparator.reverseOrder() : Comparator.naturalOrder();
      order =
          order.thenComparing(
              row -> PlainFilter.toValue(row.get(column), field.type()),
              key.nullsFirst() ? Comparator.nullsFirst(values) : Comparator.nullsLast(values));
    }
    return order;
  }

  public static List<ColumnOrder> ascending(List<Field> columns) {
    return columns.stream().map(column -> new ColumnOrder(column.id(), false, true)).toList();
  }

  /** Some of the schema's atomic columns, perhaps none. */
  public static List<Field> someKeys(RandomData data, Schema schema) {
    List<Field> keys = new ArrayList<>(schema.fields());
    keys.removeIf(field -> field.type().isNested());
    Collections.shuffle(keys, data.random());
    return keys.subList(0, Math.min(keys.size(), 1 + data.random().nextInt(3)));
  }
}
