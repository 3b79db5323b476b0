package io.carbyne.core.meta;

import io.carbyne.format.type.Value;
import io.carbyne.format.vector.Vector;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One value for each level of a table's partitioning. They are ordered with nulls first. */
public record Partition(List<Optional<Value>> values) implements Comparable<Partition> {
  private static final Comparator<@Nullable Value> ORDER =
      Comparator.nullsFirst(Comparator.naturalOrder());

  public Partition {
    values = values.stream().map(value -> value.map(Partition::normalized)).toList();
  }

  public static Partition of(List<Vector> levels, int row) {
    return new Partition(levels.stream().map(v -> Optional.ofNullable(v.value(row))).toList());
  }

  /** The partitions whose levels, by number, have these values. An empty value is null. */
  public static Predicate<Partition> having(Map<Integer, Optional<Value>> values) {
    List<Integer> levels = List.copyOf(values.keySet());
    Partition wanted = new Partition(levels.stream().map(values::get).toList());
    return partition ->
        wanted.values().equals(levels.stream().map(partition.values()::get).toList());
  }

  /** Adding zero turns -0.0 into 0.0, which SQL holds equal. */
  private static Value normalized(Value value) {
    return value instanceof Value.Real real ? Value.of(real.value() + 0.0) : value;
  }

  public @Nullable Value value(int level) {
    return values.get(level).orElse(null);
  }

  @Override
  public int compareTo(Partition other) {
    int comparison = 0;
    for (int level = 0; comparison == 0 && level < values.size(); level++) {
      comparison = ORDER.compare(value(level), other.value(level));
    }
    return comparison;
  }
}
