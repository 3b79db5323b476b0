package io.carbyne.core.expr;

import io.carbyne.format.CarbyneException;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Schema;
import io.carbyne.format.type.Type;
import java.io.Serializable;
import java.util.List;
import java.util.function.UnaryOperator;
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

  private Stream<Expr> exprs() {
    return Stream.concat(conditions.stream(), inputs().stream());
  }

  /** The same aggregation, with a mapping applied to each of its expressions. */
  public Aggregation map(UnaryOperator<Expr> mapping) {
    return new Aggregation(
        conditions.stream().map(mapping).toList(),
        keys.stream().map(mapping).toList(),
        measures.stream()
            .map(measure -> new Measure(measure.reduction(), mapping.apply(measure.input())))
            .toList());
  }

  /** The same aggregation of only those rows that first meet some more conditions. */
  public Aggregation after(List<Expr> first) {
    return new Aggregation(
        Stream.concat(first.stream(), conditions.stream()).toList(), keys, measures);
  }

  public boolean isComputable() {
    return exprs().allMatch(Evaluator::canCompute);
  }

  /** The columns that it reads. */
  public List<Expr.Column> columns() {
    return exprs().flatMap(Expr::columns).distinct().toList();
  }

  public boolean canFail() {
    return exprs().anyMatch(Expr::canFail);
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
