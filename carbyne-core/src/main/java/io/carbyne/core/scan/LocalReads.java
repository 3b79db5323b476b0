package io.carbyne.core.scan;

import io.carbyne.format.filter.Filter;
import io.carbyne.format.filter.Match;
import io.carbyne.format.filter.Statistics;
import io.carbyne.format.type.Schema;
import io.carbyne.format.vector.Batch;
import io.carbyne.format.vector.BatchReader;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** What the planner can answer by itself, sooner than an engine could start a task. */
public record LocalReads(TableScan scan) {
  private static final int MAX_FILES = 16;

  /** Values that may be filtered or decoded here: some milliseconds' work. */
  private static final long MAX_VALUES = 4_000_000;

  private static final long MAX_ROWS = 10_000;
  private static final long MAX_BYTES = 4 << 20;

  // Where indexes name the pages, many threads read them, and a task could only do the same.
  private static final int MAX_INDEXED_FILES = 256;
  private static final long MAX_INDEXED_BYTES = 96 << 20;

  /**
   * The number of rows, and the statistics of some columns over them.
   *
   * @param columns in the order asked for
   */
  public record Summary(long rowCount, List<Statistics> columns) {}

  /**
   * Computes a summary from statistics where possible, and reads the remaining rows if that is
   * cheap. Otherwise returns empty.
   *
   * @param bounded those of the columns whose minimum and maximum must be exact
   */
  public Optional<Summary> summarize(Schema columns, Set<Integer> bounded) {
    StatisticsAccumulator totals = new StatisticsAccumulator(columns, bounded);
    List<SegmentView> open = new ArrayList<>();
    for (SegmentView view : scan.views()) {
      boolean statisticsAreExact =
          view.match() == Match.ALL
              && view.rows.areLiveRows()
              && (view.segment.isIntact() || columns.fields().isEmpty());
      if (!statisticsAreExact || !totals.addIfExact(view.segment.rowCount(), view::statistics)) {
        open.add(view);
      }
    }
    List<BlockletRange> unread = new ArrayList<>();
    for (BlockletRange range : scan.rangesOf(open)) {
      boolean counted =
          columns.fields().isEmpty()
              && range.filter() == Filter.Constant.TRUE
              && range.choice().isEveryRow();
      if (!(counted || range.coversBlocklet())
          || !totals.addIfExact(range.candidates(), range::statistics)) {
        unread.add(range);
      }
    }
    if (!isLittle(columns, unread, MAX_VALUES)) {
      return Optional.empty();
    }
    scan.read(columns, unread).forEach(totals::add);
    return Optional.of(totals.summary());
  }

  /** Whether finding the rows that pass is little work. */
  public boolean isQuickToFilter() {
    return isLittle(Schema.of(), scan.ranges(), MAX_VALUES / 8);
  }

  /** All the rows, if they are few and quickly found. */
  public Optional<Batch> rows(Schema projection) {
    List<BlockletRange> ranges = scan.ranges();
    long sure =
        TableScan.candidates(
            ranges.stream()
                .filter(
                    range -> range.filter() == Filter.Constant.TRUE && range.choice().isEveryRow())
                .toList());
    if (sure <= MAX_ROWS && isIndexed(ranges) && isLittle(projection, ranges, MAX_VALUES)) {
      return new PointRead(scan, projection, MAX_ROWS, 2 * MAX_BYTES).read();
    }
    if (sure > MAX_ROWS || isIndexed(ranges) || !isQuickToFilter()) {
      return Optional.empty();
    }
    // Counting first reads only the filter's columns, and bounds what the others will cost.
    long count = 0;
    try (BatchReader batches = scan.read(Schema.of())) {
      for (Batch batch = batches.next();
          batch != null && count <= MAX_ROWS;
          batch = batches.next()) {
        count += batch.rowCount();
      }
    }
    if (count > MAX_ROWS
        || count * new ScanEstimates(scan).plainBytesPerRow(projection) > MAX_BYTES) {
      return Optional.empty();
    }
    return new PointRead(scan, projection, Long.MAX_VALUE, 2 * MAX_BYTES).read();
  }

  /** Whether reading these columns of the rows that pass is little work. */
  public boolean isLittle(Schema projection) {
    return isLittle(projection, scan.ranges(), MAX_VALUES);
  }

  private static boolean isIndexed(List<BlockletRange> ranges) {
    return ranges.stream().anyMatch(range -> range.chosenRows() != null);
  }

  private boolean isLittle(Schema projection, List<BlockletRange> ranges, long maxValues) {
    ScanEstimates estimates = new ScanEstimates(scan);
    // A long string is as much work as many numbers.
    double toFilter = 1 + estimates.filterBytesPerRow() / Long.BYTES;
    double toDecode = estimates.plainBytesPerRow(projection) / Long.BYTES;
    double searches =
        ScanEstimates.VALUES_PER_TEXT
            * (double)
                TableScan.candidates(
                    ranges.stream().filter(range -> range.filter().searchesText()).toList());
    if (isIndexed(ranges)) {
      double values = searches;
      double bytes = 0;
      for (BlockletRange range : ranges) {
        Set<Integer> fieldIds = new HashSet<>(range.filter().columnIds());
        values += range.candidates() * (fieldIds.isEmpty() ? 1 + toDecode : toFilter);
        fieldIds.addAll(projection.byId().keySet());
        bytes += range.bytesToRead(fieldIds);
      }
      return values <= 2 * maxValues
          && bytes <= MAX_INDEXED_BYTES
          && BlockletRange.byFile(ranges).size() <= MAX_INDEXED_FILES;
    }
    RowSplit split = scan.split(projection, ranges);
    double maxRows = (maxValues - searches) / (toFilter + toDecode);
    return split.parts().size() <= MAX_FILES
        && maxRows >= 0
        && (TableScan.rowCount(ranges) <= maxRows || scan.table().candidateRows(split) <= maxRows);
  }
}
