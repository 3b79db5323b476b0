package io.carbyne.hbase.stored;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.carbyne.hbase.Tag;
import java.nio.ByteBuffer;
import org.apache.hadoop.hbase.util.Bytes;

/** Builds row keys and column names. The two reserved bytes never occur in UTF-8. */
public final class Keys {
  public static final int PREFIX_LENGTH = Short.BYTES;

  private static final byte VALUE_FOLLOWS = (byte) 0xFE;
  static final byte RESERVED = (byte) 0xFF;

  private Keys() {}

  public static byte[] family() {
    return new byte[] {'t'};
  }

  /** Returns the prefix of all of a partition's row keys, in both tables. */
  public static byte[] prefix(int partition) {
    return Bytes.toBytes((short) partition);
  }

  public static byte[] userRow(int partition, long uid) {
    return ByteBuffer.allocate(PREFIX_LENGTH + Long.BYTES)
        .putShort((short) partition)
        .putLong(uid ^ Long.MIN_VALUE)
        .array();
  }

  public static byte[] tagRow(int partition, Tag tag) {
    return Bytes.add(prefix(partition), bytesOf(tag));
  }

  /**
   * Returns the key of the row that holds the bitmap of all users. It sorts directly after the
   * tags' rows.
   */
  public static byte[] everyoneRow(int partition) {
    return Bytes.add(prefix(partition), new byte[] {RESERVED});
  }

  public static byte[] journalRow(int partition) {
    return Bytes.add(prefix(partition), new byte[] {RESERVED, 'j'});
  }

  public static byte[] bookmarkRow() {
    return Bytes.add(prefix(0), new byte[] {RESERVED, 'b'});
  }

  /** The one column of a journal or a bookmark. */
  public static byte[] onlyColumn() {
    return new byte[0];
  }

  public static byte[] bytesOf(Tag tag) {
    byte[] name = tag.name().getBytes(UTF_8);
    String value = tag.value();
    return value == null
        ? name
        : Bytes.add(name, new byte[] {VALUE_FOLLOWS}, value.getBytes(UTF_8));
  }

  public static Tag tagOf(byte[] bytes) {
    int end = Bytes.indexOf(bytes, VALUE_FOLLOWS);
    return end < 0
        ? Tag.of(new String(bytes, UTF_8))
        : Tag.of(
            new String(bytes, 0, end, UTF_8),
            new String(bytes, end + 1, bytes.length - end - 1, UTF_8));
  }
}
