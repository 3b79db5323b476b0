package io.carbyne.spark.differential;

import io.carbyne.format.type.Field;
import io.carbyne.format.type.Kind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;

/** Batches of rows. It remembers some values of each field, for conditions to ask for. */
final class RandomRows {
  static final List<String> WORDS =
      List.of("call", "calls", "dropped", "near", "the", "harbour", "Harbor", "mast", "rare");

  private static final List<String> SPELLINGS =
      List.of("a", "A", "b", "B", "Z", "", "harbour", "Harbour", "HARBOUR");

  private static final int SAMPLES_OF_A_BATCH = 12;
  private static final int VALUES_OF_A_PARTITION_LEVEL = 4;

  private final Dice dice;
  private final RandomAtoms atoms;
  private final Map<Integer, List<Object>> samples = new HashMap<>();

  RandomRows(Dice dice) {
    this.dice = dice;
    atoms = new RandomAtoms(dice);
  }

  List<Row> rows(ModelTable table, long[] ids) {
    Map<String, Supplier<Object>> fixed = new HashMap<>();
    fixed.put(RandomFields.ID, Arrays.stream(ids).iterator()::next);
    fixed.put(RandomFields.NOTE, withNulls(this::sentence));
    fixed.put(RandomFields.GRADE, () -> dice.oneIn(100) ? null : dice.between(-2, 20));
    List<Supplier<Object>> columns = new ArrayList<>();
    for (Field field : table.state().fields()) {
      if (field.name().equals(RandomFields.REF)) {
        fixed.put(field.name(), withNulls(references(field, (int) table.idBound())));
      }
      Supplier<Object> cells =
          table.isPartitionedBy(field)
              ? withNulls(
                  () -> atoms.common(field.type()).get(dice.below(VALUES_OF_A_PARTITION_LEVEL)))
              : fixed.get(field.name());
      columns.add(cells == null ? cells(field, ids.length) : sampled(field, cells, ids.length));
    }
    return Stream.generate(() -> row(columns)).limit(ids.length).toList();
  }

  /** A value that the field has had, unless it has had none. */
  Object known(Field field) {
    return dice.pick(samples.getOrDefault(field.id(), atoms.common(field.type())));
  }

  /** Mostly a value that the field has had. */
  Object likely(Field field) {
    return dice.oneIn(8) ? atoms.shaped(field.type()).get() : known(field);
  }

  /** So many values, some of which the field has had. */
  Stream<Object> several(Field field, int count) {
    Supplier<Object> shaped = atoms.shaped(field.type());
    return Stream.generate(() -> dice.oneIn(8) ? known(field) : shaped.get()).limit(count);
  }

  private Supplier<Object> references(Field field, int idBound) {
    int bound = dice.oneIn(3) ? 50 : idBound + 1;
    return field.type().kind() == Kind.INT
        ? () -> dice.below(bound)
        : () -> (long) dice.below(bound);
  }

  private String sentence() {
    // The later a word is in the list, the rarer it is.
    return String.join(
        " ", dice.some(0, 4, () -> WORDS.get(dice.below(1 + dice.below(WORDS.size())))));
  }

  private Supplier<Object> cells(Field field, int count) {
    List<Field> parts = field.type().children();
    return withNulls(
        switch (field.type().kind()) {
          case STRUCT -> {
            List<Supplier<Object>> fields = parts.stream().map(part -> cells(part, count)).toList();
            yield () -> row(fields);
          }
          case ARRAY -> {
            Supplier<Object> elements = cells(parts.get(0), count);
            yield () -> Stream.generate(elements).limit(dice.below(4)).toList();
          }
          case MAP -> {
            Supplier<Object> keys = atomic(parts.get(0), count);
            Supplier<Object> values = cells(parts.get(1), count);
            yield () -> {
              Map<Object, Object> map = new LinkedHashMap<>();
              dice.some(0, 3, keys).forEach(key -> map.put(key, values.get()));
              return map;
            };
          }
          default -> atomic(field, count);
        });
  }

  private Supplier<Object> atomic(Field field, int count) {
    Supplier<Object> shaped = atoms.shaped(field.type());
    if (field.isCollated()) {
      // Spark is slow to compare collated text that is not ASCII, so a batch has little of it.
      return sampled(
          field, () -> dice.oneIn(8 + count / 50) ? shaped.get() : dice.pick(SPELLINGS), count);
    }
    List<Object> common = atoms.common(field.type()).subList(0, dice.between(1, 12));
    int commonEvery = dice.pick(1, 1, 3, 200, Integer.MAX_VALUE, Integer.MAX_VALUE);
    return sampled(field, () -> dice.oneIn(commonEvery) ? dice.pick(common) : shaped.get(), count);
  }

  private Supplier<Object> sampled(Field field, Supplier<Object> cells, int count) {
    return () -> {
      Object cell = cells.get();
      if (cell != null && dice.oneIn(1 + count / SAMPLES_OF_A_BATCH)) {
        samples.computeIfAbsent(field.id(), id -> new ArrayList<>()).add(cell);
      }
      return cell;
    };
  }

  private Supplier<Object> withNulls(Supplier<Object> cells) {
    double share = dice.pick(0.0, 0.0, 0.0, 0.0, 0.0, 0.002, 0.002, 0.2, 0.2, 0.2, 0.98, 1.0);
    return () -> dice.random().nextDouble() < share ? null : cells.get();
  }

  private static Row row(List<Supplier<Object>> cells) {
    return RowFactory.create(cells.stream().map(Supplier::get).toArray());
  }
}
