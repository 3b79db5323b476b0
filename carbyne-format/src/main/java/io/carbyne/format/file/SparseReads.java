package io.carbyne.format.file;

import io.carbyne.format.file.ColumnPages.PageAddress;
import java.util.BitSet;
import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Fetches a few scattered rows of a remote file, such as an index chooses, in few rounds of
 * parallel requests. The first round brings the outlines of many pages, and the next brings only
 * the blocks that hold the rows. Strings may need a third, since their lengths say where they lie.
 */
final class SparseReads {
  /** With more rows than this in a page, so many of its blocks are needed that it is read whole. */
  private static final int MAX_ROWS_IN_PAGE = 6;

  // Bounds on the pages that are fetched together, each of which takes its full size in memory.
  private static final int MAX_PAGES = 256;
  private static final long MAX_BYTES = 32 << 20;

  private final CheckedFile file;
  private final Collection<ColumnPages> columns;
  private final Function<PageAddress, BitSet> rowsOf;
  private final ScanMetrics metrics;
  private final Map<PageAddress, BitSet> fetched = new LinkedHashMap<>();

  /**
   * Prepares for a scan.
   *
   * @param columns all the fields that the scan reads
   * @param rowsOf gives the rows of a page that the scan may read
   */
  SparseReads(
      CheckedFile file,
      Collection<ColumnPages> columns,
      Function<PageAddress, BitSet> rowsOf,
      ScanMetrics metrics) {
    this.file = file;
    this.columns = columns;
    this.rowsOf = rowsOf;
    this.metrics = metrics;
  }

  /** Whether a page has so few rows to read that {@link #reach} will fetch them. */
  boolean covers(PageAddress page) {
    return fetched.containsKey(page) || rowsOf.apply(page).cardinality() <= MAX_ROWS_IN_PAGE;
  }

  /** Call this before reading a page that it covers, with the pages that may be read after it. */
  void reach(PageAddress page, Collection<PageAddress> later) {
    if (fetched.containsKey(page)) {
      return;
    }
    fetched.clear();
    columns.forEach(ColumnPages::dropFetched);
    long bytes = add(page);
    for (Iterator<PageAddress> next = later.iterator();
        next.hasNext() && bytes < MAX_BYTES && fetched.size() < MAX_PAGES; ) {
      bytes += add(next.next());
    }
    fetchOutlines();
    for (List<SparsePage.Hole> holes = findHoles(); !holes.isEmpty(); holes = findHoles()) {
      SparsePage.fill(file, holes);
      metrics.bytesRead += holes.stream().mapToLong(hole -> hole.part().range().length()).sum();
    }
  }

  private long add(PageAddress page) {
    BitSet rows = rowsOf.apply(page);
    if (rows.isEmpty() || rows.cardinality() > MAX_ROWS_IN_PAGE) {
      return 0;
    }
    fetched.put(page, rows);
    return columns.stream().mapToLong(column -> column.storedBytes(page)).sum();
  }

  private void fetchOutlines() {
    Map<FilePart, Consumer<byte[]>> wanted = new LinkedHashMap<>();
    for (PageAddress page : fetched.keySet()) {
      columns.forEach(column -> column.planFetch(page, wanted));
    }
    Iterator<byte[]> contents = file.readAll(List.copyOf(wanted.keySet())).iterator();
    wanted.values().forEach(consumer -> consumer.accept(contents.next()));
  }

  private List<SparsePage.Hole> findHoles() {
    Set<SparsePage.Hole> holes = new LinkedHashSet<>();
    fetched.forEach(
        (page, rows) -> {
          for (ColumnPages column : columns) {
            rows.stream().forEach(row -> holes.addAll(column.holesFor(page, row)));
          }
        });
    return List.copyOf(holes);
  }
}
