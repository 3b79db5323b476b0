package io.carbyne.core.scan;

import io.carbyne.format.type.Schema;
import io.carbyne.format.vector.Batch;
import io.carbyne.format.vector.BatchReader;
import io.carbyne.format.vector.Vector;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Reads a few rows in the planner, with the pages shared among the threads that are free. */
final class PointRead {
  /**
   * Enough pieces to balance the threads, and few enough that the cost of starting each is small.
   */
  private static final int PIECES = 16;

  private final TableScan scan;
  private final Schema projection;
  private final AtomicLong rowsLeft;
  private final AtomicLong bytesLeft;

  PointRead(TableScan scan, Schema projection, long maxRows, long maxBytes) {
    this.scan = scan;
    this.projection = projection;
    this.rowsLeft = new AtomicLong(maxRows);
    this.bytesLeft = new AtomicLong(maxBytes);
  }

  /** The rows in the scan's order, unless they turn out to be past a bound. */
  Optional<Batch> read() {
    TableReader table = scan.table();
    List<Batch> pieces = table.storage().mapInParallel(pieces(), this::read);
    if (isPastBounds()) {
      return Optional.empty();
    }
    List<Vector> columns = Batch.newColumns(projection);
    pieces.forEach(piece -> append(piece, columns));
    return Optional.of(new Batch(columns, pieces.stream().mapToInt(Batch::rowCount).sum()));
  }

  /**
   * Splits up only the ranges that indexes chose. Statistics may leave many pages, and a limit
   * needs few.
   */
  private List<List<BlockletRange>> pieces() {
    if (scan.isLimited() || scan.ranges().stream().allMatch(range -> range.chosenRows() == null)) {
      return List.of(scan.ranges());
    }
    if (scan.table().storage().hasSlowRequests()) {
      // A remote file fetches all its rows at once, and each piece would fetch its footer again.
      return BlockletRange.byFile(scan.ranges());
    }
    List<BlockletRange> pages =
        scan.ranges().stream()
            .flatMap(
                range -> range.chosenRows() == null ? Stream.of(range) : range.pages().stream())
            .toList();
    int count = Math.min(PIECES, pages.size());
    return IntStream.range(0, count)
        .mapToObj(i -> pages.subList(pages.size() * i / count, pages.size() * (i + 1) / count))
        .toList();
  }

  private boolean isPastBounds() {
    return rowsLeft.get() < 0 || bytesLeft.get() < 0;
  }

  private Batch read(List<BlockletRange> piece) {
    List<Vector> columns = Batch.newColumns(projection);
    int count = 0;
    try (BatchReader batches = scan.read(projection, piece)) {
      for (Batch batch; !isPastBounds() && (batch = batches.next()) != null; ) {
        rowsLeft.addAndGet(-batch.rowCount());
        if (bytesLeft.addAndGet(-batch.sizeInBytes(0, batch.rowCount())) >= 0) {
          append(batch, columns);
          count += batch.rowCount();
        }
      }
    }
    return new Batch(columns, count);
  }

  private static void append(Batch batch, List<Vector> columns) {
    for (int i = 0; i < columns.size(); i++) {
      columns.get(i).appendRange(batch.column(i), 0, batch.rowCount());
    }
  }
}
