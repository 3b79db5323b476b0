package io.carbyne.hbase.client;

import io.carbyne.hbase.Tag;
import io.carbyne.hbase.stored.Change;
import io.carbyne.hbase.stored.Journal;
import io.carbyne.hbase.stored.Keys;
import io.carbyne.hbase.stored.UserRow;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellScannable;
import org.apache.hadoop.hbase.CellScanner;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * The table with a row for each user. Each cell carries the timestamp that the index gave its
 * change, so any writer can apply a change at any later time, and any number of times.
 */
final class ForwardTable {
  private static final int ROWS_IN_REQUEST = 4000;

  private final Store store;
  private final Map<Tag, byte[]> spellings = new HashMap<>();

  ForwardTable(Store store) {
    this.store = store;
  }

  /**
   * Returns a user's tags, with the journal's changes applied in memory, so that a reader needs no
   * permission to write.
   */
  Optional<SortedSet<Tag>> read(long uid, Journal journal) throws IOException {
    byte[] key = keyOf(uid);
    SortedMap<byte[], Cell> columns = new TreeMap<>(Bytes.BYTES_COMPARATOR);
    try (Table table = store.forward()) {
      keepNewest(table.get(new Get(key)), columns);
    }
    for (Journal.Entry entry : journal.entries()) {
      for (Change change : entry.changes()) {
        if (change.uid() == uid && change.clears()) {
          columns.values().removeIf(cell -> cell.getTimestamp() < entry.time());
        }
        if (change.uid() == uid && change.kind() != Change.Kind.DELETE) {
          keepNewest(UserRow.put(key, change, entry.time(), Keys::bytesOf), columns);
        }
      }
    }
    return UserRow.tagsIn(Result.create(List.copyOf(columns.values())));
  }

  private static void keepNewest(CellScannable cells, Map<byte[], Cell> columns)
      throws IOException {
    for (CellScanner scanner = cells.cellScanner(); scanner.advance(); ) {
      Cell cell = scanner.current();
      columns.merge(
          CellUtil.cloneQualifier(cell),
          cell,
          BinaryOperator.maxBy(Comparator.comparingLong(Cell::getTimestamp)));
    }
  }

  void apply(List<Change> changes, long time) throws IOException {
    for (int from = 0; from < changes.size(); from += ROWS_IN_REQUEST) {
      send(changes.subList(from, Math.min(changes.size(), from + ROWS_IN_REQUEST)), time);
    }
  }

  private void send(List<Change> changes, long time) throws IOException {
    List<Put> puts = new ArrayList<>();
    List<Delete> deletes = new ArrayList<>();
    for (Change change : changes) {
      byte[] key = keyOf(change.uid());
      if (change.kind() != Change.Kind.DELETE) {
        Put put =
            UserRow.put(key, change, time, tag -> spellings.computeIfAbsent(tag, Keys::bytesOf));
        if (!put.isEmpty()) {
          puts.add(put);
        }
      }
      if (change.clears()) {
        // The delete is dated just before the change, so that it hides every earlier change but not
        // this one.
        deletes.add(new Delete(key).addFamily(Keys.family(), time - 1));
      }
    }
    try (Table table = store.forward()) {
      // Puts go before deletes, so that a replaced user is never missing in between.
      table.put(puts);
      table.delete(deletes);
    }
  }

  private byte[] keyOf(long uid) {
    return Keys.userRow(store.partitioning().partitionOf(uid), uid);
  }
}
