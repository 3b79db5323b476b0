package io.carbyne.core.inspect;

import io.carbyne.format.type.Field;
import io.carbyne.format.type.Schema;
import io.carbyne.format.type.Type;
import io.carbyne.format.type.Value;
import io.carbyne.format.vector.Batch;
import io.carbyne.format.vector.BatchReader;
import io.carbyne.format.vector.ListVector;
import io.carbyne.format.vector.Vector;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** The columns of a metadata table, each with the function that gives its value for an item. */
final class ListingColumns<T> {
  private static final int BATCH_ROWS = 256;

  private final List<Field> fields = new ArrayList<>();
  private final List<BiConsumer<T, Vector>> writers = new ArrayList<>();
  private int nextId = 1;

  ListingColumns<T> text(String name, Function<T, @Nullable String> value) {
    return add(name, Type.STRING, (item, vector) -> append(vector, value.apply(item)));
  }

  ListingColumns<T> number(String name, ToLongFunction<T> value) {
    return add(
        name, Type.BIGINT, (item, vector) -> vector.appendValue(Value.of(value.applyAsLong(item))));
  }

  ListingColumns<T> nullableNumber(String name, Function<T, @Nullable Long> value) {
    return add(
        name,
        Type.BIGINT,
        (item, vector) -> {
          Long number = value.apply(item);
          vector.appendValue(number == null ? null : Value.of(number.longValue()));
        });
  }

  ListingColumns<T> share(String name, ToDoubleFunction<T> value) {
    return add(
        name,
        Type.DOUBLE,
        (item, vector) -> vector.appendValue(Value.of(value.applyAsDouble(item))));
  }

  ListingColumns<T> flag(String name, Predicate<T> value) {
    return add(
        name,
        Type.BOOLEAN,
        (item, vector) -> vector.appendValue(Value.of(value.test(item) ? 1 : 0)));
  }

  ListingColumns<T> time(String name, Function<T, Instant> value) {
    return add(
        name,
        Type.TIMESTAMP,
        (item, vector) ->
            vector.appendValue(
                Value.of(TimeUnit.MILLISECONDS.toMicros(value.apply(item).toEpochMilli()))));
  }

  ListingColumns<T> names(String name, Function<T, List<String>> value) {
    return add(
        name,
        Type.array(Field.of(nextId++, "element", Type.STRING)),
        (item, vector) -> {
          ListVector lists = (ListVector) vector;
          value.apply(item).forEach(element -> append(lists.child(0), element));
          lists.endRow();
        });
  }

  ListingColumns<T> textsByName(
      String name, Function<T, Map<String, ? extends @Nullable String>> value) {
    return map(
        name,
        Type.STRING,
        (item, lists) ->
            value
                .apply(item)
                .forEach(
                    (key, text) -> {
                      append(lists.child(0), key);
                      append(lists.child(1), text);
                    }));
  }

  ListingColumns<T> sharesByName(String name, Function<T, Map<String, Double>> value) {
    return map(
        name,
        Type.DOUBLE,
        (item, lists) ->
            value
                .apply(item)
                .forEach(
                    (key, share) -> {
                      append(lists.child(0), key);
                      lists.child(1).appendValue(Value.of(share.doubleValue()));
                    }));
  }

  private ListingColumns<T> map(String name, Type values, BiConsumer<T, ListVector> entries) {
    Field key = Field.of(nextId++, "key", Type.STRING).withNullable(false);
    return add(
        name,
        Type.map(key, Field.of(nextId++, "value", values)),
        (item, vector) -> {
          entries.accept(item, (ListVector) vector);
          ((ListVector) vector).endRow();
        });
  }

  private ListingColumns<T> add(String name, Type type, BiConsumer<T, Vector> writer) {
    fields.add(Field.of(nextId++, name, type));
    writers.add(writer);
    return this;
  }

  private static void append(Vector vector, @Nullable String text) {
    vector.appendValue(text == null ? null : Value.of(text));
  }

  Schema schema() {
    return new Schema(fields);
  }

  /** Gives a row for each item, and takes items only as batches are asked for. */
  <S> BatchReader read(Iterator<S> items, Function<S, T> toRow) {
    Schema schema = schema();
    return BatchReader.of(
        () -> {
          List<Vector> vectors = Batch.newColumns(schema);
          int rows = 0;
          for (; rows < BATCH_ROWS && items.hasNext(); rows++) {
            T item = toRow.apply(items.next());
            for (int column = 0; column < vectors.size(); column++) {
              writers.get(column).accept(item, vectors.get(column));
            }
          }
          return rows == 0 ? null : new Batch(vectors, rows);
        });
  }
}
