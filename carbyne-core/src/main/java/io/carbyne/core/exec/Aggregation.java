package io.carbyne.core.exec;

import io.carbyne.core.expr.Expr;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Schema;
import io.carbyne.format.type.Type;
import java.io.Serializable;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Groups the rows that meet all conditions by some keys, and measures each group. Its partial
 * results have a column for each key and then for each measure. A group may have several of them,
 * and floats are grouped by their bits.
 */
public record Aggregation(List<Expr> conditions, List<Expr> keys, List<Measure> measures)
    implements Serializable {
  /** One word says which of a group's keys are null. */
  public static final int MAX_KEYS = Long.SIZE;

  public Aggregation {
    conditions = List.copyOf(conditions);
    keys = List.copyOf(keys);
    measures = List.copyOf(measures);
    if (keys.size() > MAX_KEYS) {
      throw CarbyneException.pastLimit(
          "An aggregation is past the limit of %s keys. Group by fewer.", MAX_KEYS);
    }
  }

  /** The keys, and then what each measure takes. */
  public List<Expr> inputs() {
    return Stream.concat(keys.stream(), measures.stream().map(Measure::input)).toList();
  }

  private Stream<Expr> terms() {
    return Stream.concat(conditions.stream(), inputs().stream());
  }

  /** The columns that it reads. */
  public List<Expr.Column> columns() {
    return terms().flatMap(Expr::columns).distinct().toList();
  }

  public boolean canFail() {
    return terms().anyMatch(Expr::canFail);
  }

  /** The columns of partial results, with their positions as ids. */
  public Schema partials() {
    return numbered(
        Stream.concat(keys.stream().map(Expr::type), measures.stream().map(Measure::type))
            .toList());
  }

  /** A schema for vectors of these types, with their positions as ids. */
  public static Schema numbered(List<Type> types) {
    return new Schema(
        IntStream.range(0, types.size())
            .mapToObj(i -> Field.of(i, "c" + i, types.get(i)))
            .toList());
  }

  /** The aggregation that joins this one's partial results into fewer. */
  public Aggregation merging() {
    List<Expr> columns =
        partials().fields().stream()
            .<Expr>map(field -> new Expr.Column(field.id(), field.type()))
            .toList();
    return new Aggregation(
        List.of(),
        columns.subList(0, keys.size()),
        IntStream.range(0, measures.size())
            .mapToObj(i -> measures.get(i).merging(columns.get(keys.size() + i)))
            .toList());
  }
}
