package io.carbyne.hbase.stored;

import io.carbyne.hbase.Tag;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Function;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;

/**
 * A row of the forward table. One cell lists the tags from the last time that all the user's tags
 * were replaced, because the cost of a load grows with the number of cells. Each tag that was set
 * or removed since then has a column of its own.
 */
public final class UserRow {
  /** This byte precedes and follows each tag in the list. */
  public static final byte SEPARATOR = Keys.RESERVED;

  private static final byte[] FAMILY = Keys.family();
  private static final byte[] LIST = {Keys.RESERVED};
  private static final byte[] SET = {1};
  private static final byte[] REMOVED = {0};

  private UserRow() {}

  /** Returns the cells to write for any change except a delete. */
  public static Put put(byte[] key, Change change, long time, Function<Tag, byte[]> spelling) {
    Put put = new Put(key, time, true);
    if (change.kind() != Change.Kind.UPDATE) {
      return put.addColumn(FAMILY, LIST, list(change.added(), spelling));
    }
    Map<Tag, byte[]> states = new HashMap<>();
    change.removed().forEach(tag -> states.put(tag, REMOVED));
    change.added().forEach(tag -> states.put(tag, SET));
    states.forEach((tag, state) -> put.addColumn(FAMILY, spelling.apply(tag), state));
    return put;
  }

  private static byte[] list(List<Tag> tags, Function<Tag, byte[]> spelling) {
    byte[][] spelled = new byte[tags.size()][];
    int length = 1;
    for (int i = 0; i < spelled.length; i++) {
      spelled[i] = spelling.apply(tags.get(i));
      length += spelled[i].length + 1;
    }
    ByteBuffer list = ByteBuffer.allocate(length).put(SEPARATOR);
    for (byte[] tag : spelled) {
      list.put(tag).put(SEPARATOR);
    }
    return list.array();
  }

  /**
   * Returns the user's tags, or nothing if the row has no list cell, as after the user was deleted.
   */
  public static Optional<SortedSet<Tag>> tagsIn(Result row) {
    Cell listCell = row.getColumnLatestCell(FAMILY, LIST);
    if (listCell == null) {
      return Optional.empty();
    }
    SortedSet<Tag> tags = new TreeSet<>();
    byte[] list = CellUtil.cloneValue(listCell);
    for (int start = 1, end = 1; end < list.length; end++) {
      if (list[end] == SEPARATOR) {
        tags.add(Keys.tagOf(Arrays.copyOfRange(list, start, end)));
        start = end + 1;
      }
    }
    for (Cell cell : row.rawCells()) {
      if (cell.getTimestamp() > listCell.getTimestamp()) {
        Tag tag = Keys.tagOf(CellUtil.cloneQualifier(cell));
        if (CellUtil.matchingValue(cell, SET)) {
          tags.add(tag);
        } else {
          tags.remove(tag);
        }
      }
    }
    return Optional.of(tags);
  }
}
