package io.carbyne.core.plan;

import io.carbyne.core.aggregate.ColumnRange;
import io.carbyne.core.aggregate.GroupEstimate;
import io.carbyne.core.expr.Expr;
import io.carbyne.core.expr.Magnitudes;
import io.carbyne.core.scan.ScanEstimates;
import io.carbyne.core.scan.TableScan;
import io.carbyne.format.filter.Statistics;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Schema;
import io.carbyne.format.type.Value;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a table's statistics say about the rows of a scan. Deleted rows may count among them. */
public record ScanStatistics(ScanNode scan) {
  /** How much is left to read once statistics and indexes have ruled out what they can. */
  public record Pruning(
      long segments, long segmentsRead, long files, long filesRead, long blockletsRead) {}

  /** A field in the segments that the scan may read. A bound is null if there is none. */
  public record Column(
      long values, long nulls, double plainBytesPerRow, @Nullable Value min, @Nullable Value max) {}

  public Pruning pruning() {
    TableScan.Pruning left = scan.rows().pruning();
    return new Pruning(
        left.segments(), left.segmentsRead(), left.files(), left.filesRead(), left.blockletsRead());
  }

  /** How many rows statistics and indexes leave to be looked at. No data file is read. */
  public long candidateRows() {
    return scan.rows().pruning().rows();
  }

  /** The size of a row of the scan's projection, without encoding. */
  public double plainBytesPerRow() {
    return new ScanEstimates(scan.rows()).plainBytesPerRow(scan.projection());
  }

  public Column of(Field field) {
    ScanEstimates estimates = new ScanEstimates(scan.rows());
    Statistics stored = estimates.statistics(field.id());
    return new Column(
        stored.valueCount() - stored.nullCount(),
        stored.nullCount(),
        estimates.plainBytesPerRow(Schema.of(field)),
        stored.min(),
        stored.max());
  }

  /** Guesses from two samples how many values an atomic field has in the whole table. */
  public long sampleDistinctValues(Field field) {
    return new GroupEstimate(
            scan.target().table(), scan.target().snapshot(), List.of(Expr.Column.of(field)))
        .among(tableRows())
        .groups();
  }

  /** Whether the table's values prove that an expression fails on no row. */
  public boolean cannotFail(Expr expr) {
    return magnitudes().cannotFail(expr);
  }

  /** Whether every sum of an exact expression's unscaled values is nearer to zero than a limit. */
  public boolean sumsStayBelow(Expr expr, double limit) {
    return (magnitudes().of(expr) * Math.pow(10, expr.type().scale()) + 1) * tableRows() < limit;
  }

  private long tableRows() {
    return scan.target().snapshot().liveSegments().stream()
        .mapToLong(segment -> segment.live().rows())
        .sum();
  }

  private Magnitudes magnitudes() {
    return new Magnitudes(
        column ->
            ColumnRange.of(scan.target().snapshot(), scan.field(column).id()).maxMagnitude()
                / Math.pow(10, column.type().scale()));
  }
}
