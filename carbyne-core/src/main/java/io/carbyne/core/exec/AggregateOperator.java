package io.carbyne.core.exec;

import io.carbyne.core.bitmap.IdSet;
import io.carbyne.core.bitmap.IdSetCodec;
import io.carbyne.core.expr.Aggregation;
import io.carbyne.core.expr.Expr;
import io.carbyne.core.expr.Measure;
import io.carbyne.format.type.Value;
import io.carbyne.format.vector.Batch;
import io.carbyne.format.vector.Vector;
import java.util.List;

/**
 * Aggregates all its input in memory, and gives exactly one row for each group. The next operator
 * may keep the batches that it is given.
 */
public final class AggregateOperator implements Operator {
  private final Aggregation aggregation;
  private final List<Measure> measuresOfNoRows;
  private final Projector columns;
  private final Aggregator aggregator;
  private final Operator next;
  private boolean finishing;
  private boolean hasGroups;

  public AggregateOperator(Aggregation aggregation, List<Expr.Column> input, Operator next) {
    this(aggregation, input, aggregation.measures(), next);
  }

  /**
   * Merges the partial results of an aggregation. Counts are merged by summing them, and yet a
   * count of no rows is zero and not null.
   */
  public static AggregateOperator merging(Aggregation partial, Operator next) {
    List<Expr.Column> input = partial.partials().fields().stream().map(Expr.Column::of).toList();
    return new AggregateOperator(partial.merging(), input, partial.measures(), next);
  }

  private AggregateOperator(
      Aggregation aggregation,
      List<Expr.Column> input,
      List<Measure> measuresOfNoRows,
      Operator next) {
    this.aggregation = aggregation;
    this.measuresOfNoRows = measuresOfNoRows;
    this.columns = new Projector(List.copyOf(aggregation.columns()), input);
    this.aggregator =
        new Aggregator(aggregation, Aggregator.Aim.FEWEST_ROWS, Long.MAX_VALUE, this::emit);
    this.next = next;
  }

  @Override
  public void add(Batch batch) {
    if (!aggregator.add(columns.apply(batch))) {
      throw new GiveUpException("an expression fails");
    }
  }

  private void emit(Batch groups) {
    // With no limit on its memory, the aggregator lets go of groups early for one reason only.
    if (!finishing) {
      throw new GiveUpException("a sum may overflow");
    }
    hasGroups = true;
    RowBuffer.inSlices(groups, next::add);
  }

  @Override
  public void finish() {
    finishing = true;
    aggregator.flush();
    if (!hasGroups && aggregation.keys().isEmpty()) {
      next.add(new Batch(measuresOfNoRows.stream().map(AggregateOperator::ofNoRows).toList(), 1));
    }
    next.finish();
  }

  private static Vector ofNoRows(Measure measure) {
    Vector result = Vector.of(measure.type());
    result.appendValue(
        switch (measure.reduction()) {
          case COUNT -> Value.of(0);
          case BITMAP -> Value.of(IdSetCodec.encode(new IdSet()));
          case SUM, MIN, MAX -> null;
        });
    return result;
  }
}
