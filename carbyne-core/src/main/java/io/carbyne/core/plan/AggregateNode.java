package io.carbyne.core.plan;

import io.carbyne.core.expr.Aggregation;
import io.carbyne.core.expr.Expr;
import io.carbyne.core.expr.Fallback;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Groups rows by some keys, and measures each group.
 *
 * @param output a column for each key, and then for each measure
 * @param fallback the engine's own evaluation of batches in which an expression fails
 */
public record AggregateNode(
    Plan input,
    Aggregation aggregation,
    Mode mode,
    List<Expr.Column> output,
    @Nullable Fallback fallback)
    implements Plan {
  /** How far the groups are merged. */
  public enum Mode {
    /**
     * A group may have several rows, which the engine merges. Tasks can then share the work. Each
     * row stands for at least one row of the input.
     */
    PARTIAL,
    /** Each group has one row, and with no keys there is always one. */
    COMPLETE,
    /** Finishes a complete aggregate by merging the results of a {@link PartialScanNode}. */
    FINAL
  }

  /** An aggregate whose output has the slots from the given one on. */
  public static AggregateNode of(
      Plan input, Aggregation aggregation, Mode mode, int firstSlot, @Nullable Fallback fallback) {
    List<Expr.Column> output =
        aggregation.partials().fields().stream()
            .map(field -> new Expr.Column(firstSlot + field.id(), field.type()))
            .toList();
    return new AggregateNode(input, aggregation, mode, output, fallback);
  }

  @Override
  public List<Plan> inputs() {
    return List.of(input);
  }

  @Override
  public Plan mapInputs(UnaryOperator<Plan> mapping) {
    return new AggregateNode(mapping.apply(input), aggregation, mode, output, fallback);
  }

  @Override
  public <R> R accept(Visitor<R> visitor) {
    return visitor.aggregate(this);
  }
}
