package io.carbyne.hbase.stored;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.carbyne.hbase.Tag;
import java.nio.ByteBuffer;
import org.apache.hadoop.hbase.util.Bytes;

/** Row keys and column names. UTF-8 never has the two bytes that are reserved here. */
public final class Keys {
  public static final int PREFIX_LENGTH = Short.BYTES;

  private static final byte VALUE_FOLLOWS = (byte) 0xFE;
  static final byte RESERVED = (byte) 0xFF;

  private Keys() {}

  public static byte[] family() {
    return new byte[] {'t'};
  }

  /** What all the rows of a partition begin with, in both tables. */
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

  /** The bitmap of all users. It is the first row after those of the tags. */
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
