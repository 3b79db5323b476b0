package io.carbyne.sdk;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.carbyne.api.Column;
import io.carbyne.api.ColumnType;
import io.carbyne.api.Row;
import io.carbyne.core.expr.Digits;
import io.carbyne.format.type.Schema;
import io.carbyne.format.vector.Batch;
import io.carbyne.format.vector.BatchReader;
import io.carbyne.format.vector.BytesVector;
import io.carbyne.format.vector.ListVector;
import io.carbyne.format.vector.LongVector;
import io.carbyne.format.vector.StructVector;
import io.carbyne.format.vector.Vector;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Turns batches into rows of Java's values, one at a time. */
final class RowCursor extends Spliterators.AbstractSpliterator<Row> {
  private final List<Column> columns;
  private final BatchReader batches;
  private Batch batch = new Batch(List.of(), 0);
  private int next;

  RowCursor(Schema projection, BatchReader batches) {
    super(Long.MAX_VALUE, Spliterator.ORDERED | Spliterator.NONNULL);
    this.columns = ColumnTypes.toColumns(projection.fields());
    this.batches = batches;
  }

  @Override
  public boolean tryAdvance(Consumer<? super Row> action) {
    if (next == batch.rowCount()) {
      Batch following = batches.next();
      if (following == null) {
        return false;
      }
      batch = following;
      next = 0;
    }
    action.accept(row(columns, batch::column, next++));
    return true;
  }

  private static Row row(List<Column> columns, IntFunction<Vector> vectors, int row) {
    @Nullable Object[] values = new Object[columns.size()];
    for (int i = 0; i < values.length; i++) {
      values[i] = cell(columns.get(i).type(), vectors.apply(i), row);
    }
    return Row.of(columns, values);
  }

  private static @Nullable Object cell(ColumnType type, Vector vector, int row) {
    if (vector.isNull(row)) {
      return null;
    } else if (vector instanceof LongVector longs) {
      return fixed(type, longs.get(row));
    } else if (vector instanceof BytesVector bytes) {
      return switch (type.kind()) {
        case BINARY -> bytes.copy(row);
        case DECIMAL -> Digits.decimal(bytes, row, type.scale());
        default -> new String(bytes.data(), bytes.start(row), bytes.length(row), UTF_8);
      };
    } else if (vector instanceof StructVector struct) {
      return row(type.children(), struct::child, row);
    }
    ListVector list = (ListVector) vector;
    IntStream entries = IntStream.range(list.start(row), list.end(row));
    ColumnType first = type.children().get(0).type();
    if (type.kind() == ColumnType.Kind.ARRAY) {
      return entries.mapToObj(at -> cell(first, list.child(0), at)).toList();
    }
    Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
    entries.forEach(
        at ->
            map.put(
                cell(first, list.child(0), at),
                cell(type.children().get(1).type(), list.child(1), at)));
    return Collections.unmodifiableMap(map);
  }

  private static Object fixed(ColumnType type, long stored) {
    return switch (type.kind()) {
      case BOOLEAN -> stored != 0;
      case TINYINT -> (byte) stored;
      case SMALLINT -> (short) stored;
      case INT -> (int) stored;
      case FLOAT -> Float.intBitsToFloat((int) stored);
      case DOUBLE -> Double.longBitsToDouble(stored);
      case DECIMAL -> BigDecimal.valueOf(stored, type.scale());
      case DATE -> LocalDate.ofEpochDay(stored);
      case TIMESTAMP -> Instant.EPOCH.plus(stored, ChronoUnit.MICROS);
      case TIMESTAMP_NTZ ->
          LocalDateTime.ofInstant(Instant.EPOCH.plus(stored, ChronoUnit.MICROS), ZoneOffset.UTC);
      default -> stored;
    };
  }
}
