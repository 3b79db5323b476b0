package io.carbyne.hbase.endpoint;

import io.carbyne.hbase.expression.Expression;
import io.carbyne.hbase.stored.Binary;
import io.carbyne.hbase.stored.Change;
import io.carbyne.hbase.stored.Chunks;
import io.carbyne.hbase.stored.Journal;
import io.carbyne.hbase.stored.Keys;
import io.carbyne.hbase.stored.Partitioning;
import io.carbyne.hbase.stored.Settings;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.DoNotRetryIOException;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.client.Mutation;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.filter.ColumnRangeFilter;
import org.apache.hadoop.hbase.filter.KeyOnlyFilter;
import org.apache.hadoop.hbase.regionserver.Region;
import org.apache.hadoop.hbase.regionserver.RegionScanner;
import org.apache.hadoop.hbase.security.AccessDeniedException;

/**
 * One partition of the index, on the region that holds it. The row lock of its journal guards all
 * of its rows.
 */
final class Partition {
  /**
   * When the journal is larger than this, a writer must first bring the forward table up to date.
   */
  private static final long MAX_JOURNAL_BYTES = 4 << 20;

  private final Region region;
  private final int number;
  private final Partitioning partitioning;

  Partition(Region region, int number) {
    this.region = region;
    this.number = number;
    this.partitioning = Settings.read(region.getTableDescriptor());
  }

  boolean isHere() throws IOException {
    boolean hasFirstRow = region.getRegionInfo().containsRow(Keys.prefix(number));
    if (hasFirstRow != region.getRegionInfo().containsRow(Keys.journalRow(number))) {
      throw new DoNotRetryIOException(
          "Region %s holds only a part of partition %s. Merge it with its neighbour."
              .formatted(region.getRegionInfo().getEncodedName(), number));
    }
    return hasFirstRow;
  }

  /**
   * Fails unless the caller may read the index. A region's scanners bypass access control, but its
   * gets do not, so this tries a get. Access control may be configured to hide cells instead of
   * refusing. A write would then see empty bitmaps and overwrite the real ones, so an empty get is
   * compared with a scan.
   */
  void requireReadable() throws IOException {
    // Under the lock, the partition's first write cannot fall between the two reads.
    Region.RowLock lock = region.getRowLock(Keys.journalRow(number), true);
    try {
      if (!region.get(Journal.request(number).setFilter(new KeyOnlyFilter())).isEmpty()) {
        return;
      }
      try (RegionScanner unchecked = region.getScanner(new Scan(Journal.request(number)))) {
        if (oneByOne(unchecked).next() != null) {
          throw new AccessDeniedException(
              "Insufficient permissions: the tag store needs READ on all of the table %s."
                  .formatted(region.getRegionInfo().getTable()));
        }
      }
    } finally {
      lock.release();
    }
  }

  Answer answer(Expression expression, QueryRequest query) throws IOException {
    Evaluation evaluation = new Evaluation(expression, partitioning, number);
    long firstChunk = Chunks.chunkOf(partitioning.numberOf(query.from()));
    List<RegionScanner> scanners = new ArrayList<>();
    try {
      // The lock keeps writes out while the scanners are opened, so they all see the same state.
      Region.RowLock lock = region.getRowLock(Keys.journalRow(number), true);
      try {
        requireReadable();
        for (byte[] row : evaluation.rows()) {
          scanners.add(region.getScanner(cellsOf(row, firstChunk)));
        }
      } finally {
        lock.release();
      }
      return evaluation.answer(
          scanners.stream().map(Partition::oneByOne).toList(), query.from(), query.limit());
    } finally {
      for (RegionScanner scanner : scanners) {
        scanner.close();
      }
    }
  }

  private static Scan cellsOf(byte[] row, long firstChunk) {
    return new Scan()
        .withStartRow(row)
        .withStopRow(row, true)
        .setFilter(new ColumnRangeFilter(Chunks.column(firstChunk), true, null, false))
        .setReadType(Scan.ReadType.PREAD)
        .setBatch(1);
  }

  private static Evaluation.Cells oneByOne(RegionScanner scanner) {
    return () -> {
      List<Cell> cells = new ArrayList<>(1);
      boolean more = true;
      while (more && cells.isEmpty()) {
        more = scanner.next(cells);
      }
      return cells.isEmpty() ? null : cells.get(0);
    };
  }

  /** Changes the bitmaps and notes the changes in the journal, in one atomic step. */
  Write.Receipt write(Write write) throws IOException {
    Region.RowLock lock = region.getRowLock(Keys.journalRow(number), false);
    try {
      Journal journal = journal();
      if (write.isOvertakenIn(journal) || journal.bytes() > MAX_JOURNAL_BYTES) {
        return new Write.Receipt(false, journal);
      }
      BitmapEdits edits = new BitmapEdits(region, partitioning, number);
      List<Change> applied = edits.apply(write.changes());
      journal = journal.tick(System.currentTimeMillis(), write.generation());
      journal = applied.isEmpty() ? journal : journal.with(applied);
      commit(edits.mutations(journal.clock()), journal);
      return new Write.Receipt(true, journal);
    } finally {
      lock.release();
    }
  }

  void trimJournal(long time) throws IOException {
    Region.RowLock lock = region.getRowLock(Keys.journalRow(number), false);
    try {
      commit(List.of(), journal().after(time).tick(System.currentTimeMillis(), 0));
    } finally {
      lock.release();
    }
  }

  private Journal journal() throws IOException {
    requireReadable();
    return Journal.of(region.get(Journal.request(number)));
  }

  private void commit(List<Mutation> bitmaps, Journal journal) throws IOException {
    List<Mutation> all = new ArrayList<>(bitmaps);
    all.add(
        new Put(Keys.journalRow(number), journal.clock())
            .addColumn(Keys.family(), Keys.onlyColumn(), Binary.encode(journal, Journal::write)));
    region.mutateRowsWithLocks(
        all, List.of(Keys.journalRow(number)), HConstants.NO_NONCE, HConstants.NO_NONCE);
  }
}
