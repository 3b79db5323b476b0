package io.carbyne.hbase.endpoint;

import io.carbyne.hbase.Tag;
import io.carbyne.hbase.stored.Change;
import io.carbyne.hbase.stored.Chunks;
import io.carbyne.hbase.stored.Keys;
import io.carbyne.hbase.stored.Partitioning;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Mutation;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.regionserver.Region;
import org.apache.hadoop.hbase.regionserver.RegionScanner;
import org.roaringbitmap.RoaringBitmap;

/**
 * Computes the cells that one write changes in a partition. The caller holds the partition's lock.
 */
final class BitmapEdits {
  private final Region region;
  private final Partitioning partitioning;
  private final int partition;
  private final Map<Long, Chunk> chunks = new HashMap<>();

  /** One cell's bitmap, before and after the write. */
  private static final class Edit {
    final byte[] row;
    final RoaringBitmap before;
    final RoaringBitmap users;

    Edit(byte[] row, RoaringBitmap before) {
      this.row = row;
      this.before = before;
      this.users = before.clone();
    }
  }

  /** The edited cells of one chunk, which is one column of the index table. */
  private final class Chunk {
    final byte[] column;
    final Edit everyone;
    final Map<Tag, Edit> tags = new HashMap<>();
    final RoaringBitmap cleared = new RoaringBitmap();

    Chunk(long chunk) throws IOException {
      column = Chunks.column(chunk);
      everyone = read(Keys.everyoneRow(partition), column);
    }

    RoaringBitmap usersOf(Tag tag) throws IOException {
      Edit edit = tags.get(tag);
      if (edit == null) {
        byte[] row = Keys.tagRow(partition, tag);
        edit = everyone.before.isEmpty() ? new Edit(row, new RoaringBitmap()) : read(row, column);
        tags.put(tag, edit);
      }
      return edit.users;
    }
  }

  BitmapEdits(Region region, Partitioning partitioning, int partition) {
    this.region = region;
    this.partitioning = partitioning;
    this.partition = partition;
  }

  /**
   * Applies changes to the bitmaps in memory, and returns those that the forward table must also
   * apply.
   */
  List<Change> apply(List<Change> changes) throws IOException {
    List<Change> needed = new ArrayList<>();
    for (Change change : changes) {
      Chunk chunk = chunkOf(change);
      if (chunk.everyone.before.contains(bitOf(change))) {
        needed.add(change);
        if (change.clears()) {
          chunk.cleared.add(bitOf(change));
          chunk.everyone.users.remove(bitOf(change));
        }
      } else if (change.creates()) {
        needed.add(change.forNewUser());
      }
    }
    clearFromEveryTag();
    for (Change change : needed) {
      Chunk chunk = chunkOf(change);
      int bit = bitOf(change);
      for (Tag tag : change.removed()) {
        chunk.usersOf(tag).remove(bit);
      }
      for (Tag tag : change.added()) {
        chunk.usersOf(tag).add(bit);
      }
      if (change.creates()) {
        chunk.everyone.users.add(bit);
      }
    }
    return needed;
  }

  /**
   * Removes the cleared users from every tag's bitmap. Their tags must be found by scanning the
   * index, since the forward table may lag behind.
   */
  private void clearFromEveryTag() throws IOException {
    Scan scan =
        new Scan().withStartRow(Keys.prefix(partition)).withStopRow(Keys.everyoneRow(partition));
    chunks.values().stream()
        .filter(chunk -> !chunk.cleared.isEmpty())
        .forEach(chunk -> scan.addColumn(Keys.family(), chunk.column));
    if (!scan.hasFamilies()) {
      return;
    }
    try (RegionScanner scanner = region.getScanner(scan)) {
      List<Cell> cells = new ArrayList<>();
      for (boolean more = true; more; cells.clear()) {
        more = scanner.next(cells);
        for (Cell cell : cells) {
          clearFrom(cell);
        }
      }
    }
  }

  private void clearFrom(Cell cell) throws IOException {
    Chunk chunk = chunk(Chunks.chunkIn(cell));
    RoaringBitmap stored = Chunks.bitmapIn(cell);
    if (RoaringBitmap.intersects(stored, chunk.cleared)) {
      byte[] row = CellUtil.cloneRow(cell);
      Edit edit = new Edit(row, stored);
      edit.users.andNot(chunk.cleared);
      chunk.tags.put(Keys.tagOf(Arrays.copyOfRange(row, Keys.PREFIX_LENGTH, row.length)), edit);
    }
  }

  List<Mutation> mutations(long time) {
    List<Mutation> mutations = new ArrayList<>();
    for (Chunk chunk : chunks.values()) {
      Stream.concat(Stream.of(chunk.everyone), chunk.tags.values().stream())
          .filter(edit -> !edit.users.equals(edit.before))
          .forEach(edit -> mutations.add(mutation(edit, chunk.column, time)));
    }
    return mutations;
  }

  private static Mutation mutation(Edit edit, byte[] column, long time) {
    return edit.users.isEmpty()
        ? new Delete(edit.row).addColumns(Keys.family(), column, time)
        : new Put(edit.row).addColumn(Keys.family(), column, time, Chunks.value(edit.users));
  }

  private int bitOf(Change change) {
    return Chunks.bitOf(partitioning.numberOf(change.uid()));
  }

  private Chunk chunkOf(Change change) throws IOException {
    return chunk(Chunks.chunkOf(partitioning.numberOf(change.uid())));
  }

  private Chunk chunk(long number) throws IOException {
    Chunk chunk = chunks.get(number);
    if (chunk == null) {
      chunk = new Chunk(number);
      chunks.put(number, chunk);
    }
    return chunk;
  }

  private Edit read(byte[] row, byte[] column) throws IOException {
    Result found = region.get(new Get(row).addColumn(Keys.family(), column));
    return new Edit(
        row, found.isEmpty() ? new RoaringBitmap() : Chunks.bitmapIn(found.rawCells()[0]));
  }
}
