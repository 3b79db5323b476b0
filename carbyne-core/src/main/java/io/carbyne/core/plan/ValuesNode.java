package io.carbyne.core.plan;

import io.carbyne.core.expr.Expr;
import io.carbyne.core.expr.Measure;
import io.carbyne.format.vector.Batch;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A few rows that the planner has found by itself, sooner than an engine could start a task.
 *
 * @param measures if not empty, the one row holds these measures of the scan, over field ids. A
 *     partial aggregate of no rows has no such row
 */
public record ValuesNode(
    ScanNode scan, List<Measure> measures, Batch rows, List<Expr.Column> output)
    implements LeafNode {
  /** The rows are in memory already, so reading fewer would gain nothing. */
  @Override
  public LeafNode over(ScanNode narrower) {
    return this;
  }

  @Override
  public Estimate estimate() {
    return new Estimate(
        rows.rowCount(),
        (double) rows.sizeInBytes(0, rows.rowCount()) / Math.max(1, rows.rowCount()));
  }

  @Override
  public String describe() {
    String statistics =
        measures.isEmpty()
            ? ""
            : ", from statistics: " + measures.stream().map(scan.text()::of).toList();
    return scan
        + statistics
        + scan.describeUnusedPreAggregates()
        + (rows.rowCount() == 0 ? ", <empty>" : "")
        + ", answered on the driver"
        + scan.describeIndexes();
  }

  @Override
  public <R> R accept(Visitor<R> visitor) {
    return visitor.values(this);
  }

  /** Engines hash and compare plans often, and the rows would make that slow. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ValuesNode that
        && scan.equals(that.scan)
        && measures.equals(that.measures);
  }

  @Override
  public int hashCode() {
    return scan.hashCode();
  }
}
