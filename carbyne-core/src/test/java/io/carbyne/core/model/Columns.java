package io.carbyne.core.model;

import io.carbyne.core.meta.TableDefinition;
import io.carbyne.core.meta.Transform;
import io.carbyne.format.filter.Filter;
import io.carbyne.format.filter.Operator;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Schema;
import io.carbyne.format.type.Type;
import io.carbyne.format.type.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The model's schema: an id, an amount, a partition and perhaps one more column.
 *
 * @param firstId the field id of the first column, which changes when the table is replaced
 * @param widened whether the amount has gone from INT to DOUBLE
 */
record Columns(int firstId, boolean widened, @Nullable Extra extra) {
  /** The column that is added, renamed and dropped. Older rows have its initial value. */
  record Extra(int id, String name, @Nullable Long initial) {
    Field field() {
      return Field.of(id, name, Type.BIGINT);
    }
  }

  static Columns numberedFrom(int firstId) {
    return new Columns(firstId, false, null);
  }

  Columns with(@Nullable Extra other) {
    return new Columns(firstId, widened, other);
  }

  Schema schema() {
    List<Field> fields = new ArrayList<>();
    fields.add(Field.of(firstId, "id", Type.BIGINT));
    fields.add(Field.of(firstId + 1, "amount", widened ? Type.DOUBLE : Type.INT));
    fields.add(Field.of(firstId + 2, "part", Type.BIGINT));
    if (extra != null) {
      fields.add(extra.field());
    }
    return new Schema(fields);
  }

  TableDefinition newTable() {
    return TableDefinition.of(schema())
        .partitionedBy("part", Transform.IDENTITY)
        .withProperty("SORT_COLUMNS", "id");
  }

  /** How a row that was written with other columns reads with these. */
  Row read(Row row, Columns written) {
    Long value = null;
    if (extra != null) {
      value = written.extra != null && written.extra.id == extra.id ? row.extra() : extra.initial;
    }
    return new Row(row.id(), row.amount(), value);
  }

  List<List<Object>> toCells(Collection<Row> rows) {
    return rows.stream().map(this::toCells).toList();
  }

  private List<Object> toCells(Row row) {
    long amount = widened ? Double.doubleToLongBits((double) row.amount()) : row.amount();
    return Arrays.<Object>asList(row.id(), amount, row.part(), row.extra()).subList(0, width());
  }

  Row toRow(List<Object> cells) {
    return new Row(
        (Long) cells.get(0), toAmount(cells.get(1)), extra == null ? null : (Long) cells.get(3));
  }

  long toAmount(Object cell) {
    return widened ? (long) Double.longBitsToDouble((Long) cell) : (Long) cell;
  }

  int width() {
    return extra == null ? 3 : 4;
  }

  Filter idBetween(long from, long to) {
    return Filter.and(
        List.of(
            new Filter.Compare(firstId, Operator.GREATER_OR_EQUAL, Value.of(from)),
            new Filter.Compare(firstId, Operator.LESS, Value.of(to))));
  }

  Filter amountIs(long amount) {
    Value value = widened ? Value.of((double) amount) : Value.of(amount);
    return new Filter.Compare(firstId + 1, Operator.EQUAL, value);
  }
}
