package io.carbyne.core.plan;

import io.carbyne.core.expr.Aggregation;
import io.carbyne.core.expr.Expr;
import io.carbyne.core.expr.Measure;
import io.carbyne.format.type.Layout;
import io.carbyne.format.type.Type;
import java.util.List;
import java.util.Set;

/** What is known, before a query runs, about merging the partial results of a scan. */
public record PartialMerge(PartialScanNode partials) {
  /** This many values of 28 digits cannot overflow a sum of 38. */
  private static final long MAX_ROWS = 1L << 31;

  private static final int MAX_ADDEND_DIGITS = 28;

  // The accumulators refuse a sum that comes near the end of its range.
  private static final double MAX_LONG_SUM = 0x1p62;
  private static final double MAX_WIDE_SUM = 1e37;

  /**
   * Whether an aggregation of the partial results only merges them: it groups by all their keys,
   * and none of its sums can overflow.
   */
  public boolean isFinishedBy(Aggregation merge) {
    List<Expr.Column> keys = partials.output().subList(0, aggregation().keys().size());
    return !keys.isEmpty()
        && merge.conditions().isEmpty()
        && Set.copyOf(merge.keys()).equals(Set.copyOf(keys))
        && partials.rowsToRead() < MAX_ROWS
        && merge.measures().stream().allMatch(this::merges);
  }

  private boolean merges(Measure measure) {
    return switch (measure.reduction()) {
      case MIN, MAX -> true;
      case SUM -> sumFits(measure.input());
      case COUNT, BITMAP -> false;
    };
  }

  private boolean sumFits(Expr addend) {
    Type type = addend.type();
    if (type.equals(Type.DOUBLE)
        || (type.layout() == Layout.WIDE_DECIMAL && type.precision() <= MAX_ADDEND_DIGITS)) {
      return true;
    }
    int position =
        addend instanceof Expr.Column column
            ? partials.output().indexOf(column) - aggregation().keys().size()
            : -1;
    if (position < 0) {
      return false;
    }
    Measure partial = aggregation().measures().get(position);
    return (partial.reduction() == Measure.Reduction.COUNT
            || partial.reduction() == Measure.Reduction.SUM)
        && canMerge(partial);
  }

  /**
   * Whether the partial results of one of the scan's measures surely merge into one of the same
   * size.
   */
  public boolean canMerge(Measure measure) {
    return switch (measure.reduction()) {
      case COUNT, MIN, MAX -> true;
      case SUM ->
          measure.type().equals(Type.DOUBLE)
              || partials
                  .scan()
                  .statistics()
                  .sumsStayBelow(
                      measure.input(),
                      measure.type().equals(Type.BIGINT) ? MAX_LONG_SUM : MAX_WIDE_SUM);
      case BITMAP -> false;
    };
  }

  private Aggregation aggregation() {
    return partials.partials().aggregation();
  }
}
