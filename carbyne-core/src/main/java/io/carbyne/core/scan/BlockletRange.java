package io.carbyne.core.scan;

import io.carbyne.core.index.IndexResult;
import io.carbyne.core.meta.DataFile;
import io.carbyne.format.file.RowRange;
import io.carbyne.format.file.WriteOptions;
import io.carbyne.format.filter.Filter;
import io.carbyne.format.filter.Statistics;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * Some rows of one blocklet that a scan will read.
 *
 * @param allPass whether statistics show that every one of them passes the filter
 * @param found what indexes leave of the filter in this file, in terms of what the file holds
 */
record BlockletRange(
    SegmentView view,
    DataFile file,
    RowChoice choice,
    DataFile.Blocklet blocklet,
    RowRange rows,
    boolean allPass,
    @Nullable IndexResult found) {

  /** Null unless indexes chose some of the file's rows. */
  @Nullable RoaringBitmap chosenRows() {
    return found == null ? null : found.rows();
  }

  /** The filter that this range's rows must still be tested with. */
  Filter filter() {
    return allPass ? Filter.alwaysTrue() : found == null ? view.filter : found.rest();
  }

  /** The number of rows that indexes have not ruled out, including deleted rows. */
  long candidates() {
    RoaringBitmap chosen = chosenRows();
    return chosen == null ? rows.size() : chosen.rangeCardinality(rows.from(), rows.to());
  }

  /**
   * Cuts the range into whole pages, where pages have their usual size, and keeps those with a
   * candidate.
   */
  List<BlockletRange> pages() {
    RoaringBitmap chosen = chosenRows();
    List<BlockletRange> pages = new ArrayList<>();
    for (long row = rows.from(); ; ) {
      row = chosen == null || row >= rows.to() ? row : chosen.nextValue((int) row);
      if (row < 0 || row >= rows.to()) {
        return pages;
      }
      long start = row - (row - blocklet.rows().from()) % WriteOptions.MAX_PAGE_ROWS;
      row = start + WriteOptions.MAX_PAGE_ROWS;
      pages.add(within(start, row));
    }
  }

  /** About the stored bytes that reading these fields takes. */
  double bytesToRead(Collection<Integer> fieldIds) {
    long stored = fieldIds.stream().mapToLong(id -> view.storedBytes(id, blocklet)).sum();
    return (double) stored
        * (chosenRows() == null ? rows.size() : TableScan.rowCount(pages()))
        / blocklet.rows().size();
  }

  /**
   * The part of this range between two rows of the file, the second exclusive. The part may be
   * empty.
   */
  BlockletRange within(long from, long to) {
    int start = (int) Math.min(rows.to(), Math.max(rows.from(), from));
    int end = (int) Math.max(start, Math.min(rows.to(), to));
    return new BlockletRange(
        view, file, choice, blocklet, new RowRange(start, end), allPass, found);
  }

  /** Whether the range returns every one of its rows: all pass, and none is deleted. */
  boolean givesEveryRow() {
    return allPass && choice.isEveryRow();
  }

  /** Whether the blocklet's statistics are exactly those of the rows that it gives. */
  boolean coversBlocklet() {
    return givesEveryRow() && rows.equals(blocklet.rows());
  }

  boolean sharesFileWith(BlockletRange other) {
    return view == other.view && file.number() == other.file.number();
  }

  /** Cuts a list where the file changes. */
  static List<List<BlockletRange>> byFile(List<BlockletRange> ranges) {
    List<List<BlockletRange>> files = new ArrayList<>();
    for (int from = 0, to = 0; from < ranges.size(); from = to) {
      while (to < ranges.size() && ranges.get(to).sharesFileWith(ranges.get(from))) {
        to++;
      }
      files.add(ranges.subList(from, to));
    }
    return files;
  }

  Statistics statistics(int fieldId) {
    return view.statistics(fieldId, blocklet);
  }
}
