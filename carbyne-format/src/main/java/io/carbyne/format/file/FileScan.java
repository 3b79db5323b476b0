package io.carbyne.format.file;

import io.carbyne.format.file.ColumnPages.PageAddress;
import io.carbyne.format.filter.Filter;
import io.carbyne.format.filter.Match;
import io.carbyne.format.proto.BlockletProto;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Schema;
import io.carbyne.format.type.Type;
import io.carbyne.format.vector.Batch;
import io.carbyne.format.vector.BatchReader;
import io.carbyne.format.vector.LongVector;
import io.carbyne.format.vector.Vector;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Scans one file. For each page it checks the statistics, then filters the encoded data, and then
 * decodes the projected columns for the rows that remain.
 */
final class FileScan implements BatchReader {
  /** Small enough that a batch's vectors stay in the processor's cache for the consumer. */
  private static final int BATCH_ROWS = 4096;

  private static final long MAX_RETAINED_BYTES = 64 << 20;

  private final CheckedFile file;
  private final Footer footer;
  private final Filter filter;
  private final RowRange rows;
  private final RowMask mask;
  private final ScanMetrics metrics;
  private final Map<Integer, ColumnPages> columns = new HashMap<>();
  private final Deque<PageAddress> pagesLeft = new ArrayDeque<>();
  private final PageFilter pageFilter;
  private final List<FieldReader> fields;
  private final PagePrefetch prefetch;
  private final @Nullable SparseReads sparse;
  private final int positionColumn;
  private final LongVector filePositions = new LongVector(Type.BIGINT);
  private final int[] positions = new int[BATCH_ROWS + Long.SIZE];

  // The current page, a bit for each of its rows that passed the filter, and the first word of
  // those bits that has not been returned yet.
  private PageAddress address = new PageAddress(0, 0, 0, 0);
  private long[] bits = {};
  private int nextWord;

  FileScan(
      CheckedFile file,
      Footer footer,
      Schema projection,
      Filter filter,
      RowRange rows,
      RowMask mask,
      ScanMetrics metrics) {
    this.file = file;
    this.footer = footer;
    this.filter = filter;
    this.rows = rows;
    this.mask = mask;
    this.metrics = metrics;
    footer.prefetchIndexes(file, filter.columnIds(), projection);
    this.pageFilter = PageFilter.compile(filter, this::column);
    this.positionColumn =
        projection.fields().stream().map(Field::id).toList().indexOf(DataFileReader.POSITION_ID);
    this.fields =
        projection.fields().stream()
            .filter(f -> f.id() != DataFileReader.POSITION_ID)
            .map(f -> new FieldReader(f, this::column))
            .toList();
    this.sparse =
        mask.isSelective() && file.input().prefetchBytes() > 0
            ? new SparseReads(file, columns.values(), this::candidatesOf, metrics)
            : null;
    this.prefetch =
        new PagePrefetch(
            file.input(),
            projection,
            filter,
            this::column,
            page -> sparse != null && sparse.covers(page));
    int row = 0;
    for (int blocklet = 0; blocklet < footer.blocklets().size(); blocklet++) {
      BlockletProto pages = footer.blocklets().get(blocklet);
      int current = blocklet;
      boolean mayMatch = filter.match(id -> column(id).statistics(current)) != Match.NONE;
      for (int page = 0; page < pages.getPageRowsCount(); page++) {
        if (row + pages.getPageRows(page) > rows.from() && row < rows.to()) {
          if (mayMatch && mask.hasAny(row, row + pages.getPageRows(page))) {
            pagesLeft.add(new PageAddress(blocklet, page, row, pages.getPageRows(page)));
          } else {
            metrics.pagesSkipped++;
          }
        }
        row += pages.getPageRows(page);
      }
    }
  }

  /** Begins to fetch the first pages in the background. */
  FileScan prefetching() {
    prefetch.start(List.copyOf(pagesLeft));
    return this;
  }

  /** Counts the rows in the remaining pages that statistics do not rule out. */
  int candidateRows() {
    return pagesLeft.stream()
        .filter(page -> filter.match(id -> column(id).statistics(page)) != Match.NONE)
        .mapToInt(page -> end(page) - start(page))
        .sum();
  }

  private int start(PageAddress page) {
    return Math.max(0, rows.from() - page.firstRow());
  }

  private int end(PageAddress page) {
    return Math.min(page.rows(), rows.to() - page.firstRow());
  }

  private ColumnPages column(int id) {
    return columns.computeIfAbsent(
        id, key -> new ColumnPages(file, footer.readIndex(file, id), metrics));
  }

  @Override
  public @Nullable Batch next() {
    return file.<@Nullable Batch>decode(this::nextBatch);
  }

  private @Nullable Batch nextBatch() {
    int size = takePositions();
    while (size == 0) {
      if (pagesLeft.isEmpty()) {
        return null;
      }
      filterPage(pagesLeft.remove());
      size = takePositions();
    }
    List<Vector> vectors = new ArrayList<>(fields.size());
    for (FieldReader field : fields) {
      vectors.add(field.read(address, positions, size));
    }
    if (positionColumn >= 0) {
      vectors.add(positionColumn, positionsInFile(size));
    }
    return new Batch(vectors, size);
  }

  private Vector positionsInFile(int size) {
    filePositions.clear();
    long[] values = filePositions.extend(size);
    for (int i = 0; i < size; i++) {
      values[i] = (long) address.firstRow() + positions[i];
    }
    return filePositions;
  }

  private void filterPage(PageAddress page) {
    Match match = filter.match(id -> column(id).statistics(page));
    if (match == Match.NONE) {
      metrics.pagesSkipped++;
      return;
    }
    metrics.pagesRead++;
    metrics.rowsScanned += end(page) - start(page);
    leavePageFor(page);
    address = page;
    nextWord = 0;
    bits = maskOf(page);
    if (sparse != null && Arrays.stream(bits).allMatch(word -> word == 0)) {
      return;
    }
    boolean fetched = false;
    if (sparse != null && sparse.covers(page)) {
      sparse.reach(page, pagesLeft);
      fetched = true;
    }
    if (match == Match.SOME) {
      if (!fetched) {
        prefetch.beforeFilter(page, pagesLeft);
      }
      pageFilter.apply(page, bits);
    }
    if (!fetched) {
      prefetch.beforeProjection(page, bits, pagesLeft);
    }
  }

  /** A bit for each of a page's rows that is in the scan's range and in its mask. */
  private long[] maskOf(PageAddress page) {
    BitSet inRange = new BitSet(page.rows());
    inRange.set(start(page), end(page));
    long[] words = Arrays.copyOf(inRange.toLongArray(), (page.rows() + Long.SIZE - 1) / Long.SIZE);
    mask.narrow(page.firstRow(), page.firstRow() + page.rows(), words);
    return words;
  }

  private BitSet candidatesOf(PageAddress page) {
    return filter.match(id -> column(id).statistics(page)) == Match.NONE
        ? new BitSet()
        : BitSet.valueOf(maskOf(page));
  }

  /**
   * Moves to the next page, and frees the buffers if they have grown too large. The writer limits a
   * page's size over all columns together, but each column's buffers grow to that column's largest
   * page, so their sum has no limit.
   */
  private void leavePageFor(PageAddress next) {
    long retained = 0;
    for (ColumnPages column : columns.values()) {
      column.moveTo(next);
      retained += column.retainedBytes();
    }
    for (FieldReader field : fields) {
      retained += field.retainedBytes();
    }
    if (retained > MAX_RETAINED_BYTES) {
      columns.values().forEach(ColumnPages::releaseBuffers);
      fields.forEach(FieldReader::releaseBuffers);
    }
  }

  private int takePositions() {
    int size = 0;
    for (; nextWord < bits.length && size < BATCH_ROWS; nextWord++) {
      int first = nextWord * Long.SIZE;
      if (bits[nextWord] == -1L) {
        for (int bit = 0; bit < Long.SIZE; bit++) {
          positions[size + bit] = first + bit;
        }
        size += Long.SIZE;
      } else {
        for (long left = bits[nextWord]; left != 0; left &= left - 1) {
          positions[size++] = first + Long.numberOfTrailingZeros(left);
        }
      }
    }
    return size;
  }

  @Override
  public void close() {
    pagesLeft.clear();
  }
}
