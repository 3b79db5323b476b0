package io.carbyne.index.lookup;

import io.carbyne.api.index.Condition;
import io.carbyne.api.index.IndexFile;
import io.carbyne.api.index.IndexReader;
import io.carbyne.index.ByteReader;
import io.carbyne.index.TableOfContents;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Searches one file. With a column's directory in memory, a key costs one read. */
final class LookupReader implements IndexReader {
  /** Finding one row in the index costs about as much as filtering this many rows in a scan. */
  private static final int SCAN_ADVANTAGE = 64;

  private static final int MIN_ROW_LIMIT = 10_000;

  /** Leaves this close are fetched in one read. */
  private static final int MAX_GAP_LEAVES = 4;

  private static final int MAX_LEAVES_AT_ONCE = 256;

  private final IndexFile file;
  private final List<Column> columns = new ArrayList<>();

  private final class Column {
    final long position;
    final int length;
    final int leafCount;
    private volatile @Nullable LeafDirectory directory;

    Column(ByteReader contents) {
      position = contents.number();
      length = contents.count();
      leafCount = contents.count();
    }

    /** Two threads may both read it, which is better than holding a lock during a request. */
    LeafDirectory directory() throws IOException {
      LeafDirectory known = directory;
      if (known == null) {
        known = new LeafDirectory(new ByteReader(file.read(position, length)), leafCount, position);
        directory = known;
      }
      return known;
    }
  }

  LookupReader(IndexFile file) throws IOException {
    this.file = file;
    for (ByteReader contents = TableOfContents.read(file, LookupProvider.VERSION);
        contents.hasMore(); ) {
      columns.add(new Column(contents));
    }
  }

  @Override
  public long retainedBytes() {
    return columns.stream()
        .mapToLong(column -> column.length + (long) LeafDirectory.BYTES_PER_LEAF * column.leafCount)
        .sum();
  }

  @Override
  public Answer search(List<Condition> conditions, Rows found) throws IOException {
    if (conditions.get(0) instanceof Condition.In in) {
      // Long keys that were cut to the same bytes give one range twice, which does no harm.
      return search(in.column(), in.keys().stream().map(KeyRange::of).toList(), found);
    }
    Condition.Range range = (Condition.Range) conditions.get(0);
    return search(range.column(), List.of(KeyRange.of(range)), found);
  }

  private Answer search(int column, List<KeyRange> ranges, Rows found) throws IOException {
    LeafDirectory directory = columns.get(column).directory();
    long room = Math.max(MIN_ROW_LIMIT, file.rowCount() / SCAN_ADVANTAGE);
    if (ranges.stream().mapToLong(directory::minRows).sum() > room) {
      return Answer.TOO_MANY;
    }
    BitSet leaves = new BitSet();
    for (KeyRange range : ranges) {
      int first = directory.first(range);
      leaves.set(first, Math.max(first, directory.end(range)));
    }
    LeafSearch search = new LeafSearch(ranges, found);
    for (int first = leaves.nextSetBit(0), end; first >= 0; first = leaves.nextSetBit(end)) {
      end = endOfRead(leaves, first);
      long start = directory.offset(first);
      ByteBuffer bytes = file.read(start, (int) (directory.offset(end) - start));
      for (int leaf = first; leaf >= 0 && leaf < end; leaf = leaves.nextSetBit(leaf + 1)) {
        long offset = directory.offset(leaf);
        room -=
            search.scan(
                new ByteReader(
                    bytes.slice(
                        (int) (offset - start), (int) (directory.offset(leaf + 1) - offset))));
      }
      if (room < 0) {
        return Answer.TOO_MANY;
      }
    }
    return ranges.stream().allMatch(KeyRange::exact) ? Answer.EXACT : Answer.CANDIDATES;
  }

  private static int endOfRead(BitSet leaves, int first) {
    int end = first + 1;
    for (int next = leaves.nextSetBit(end);
        next >= 0 && next - end <= MAX_GAP_LEAVES && next - first < MAX_LEAVES_AT_ONCE;
        next = leaves.nextSetBit(end)) {
      end = next + 1;
    }
    return end;
  }
}
