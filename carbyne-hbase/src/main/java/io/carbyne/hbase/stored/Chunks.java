package io.carbyne.hbase.stored;

import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.util.Bytes;
import org.roaringbitmap.RoaringBitmap;

/**
 * Splits a bitmap into chunks of 2^20 user numbers, each stored in one cell of an index row. That
 * limits a cell to about 128 kB, and so bounds the cost of changing one user.
 */
public final class Chunks {
  private static final int BITS = 20;

  private Chunks() {}

  public static long chunkOf(long number) {
    return number >> BITS;
  }

  public static int bitOf(long number) {
    return (int) number & ((1 << BITS) - 1);
  }

  public static long numberOf(long chunk, int bit) {
    return (chunk << BITS) + bit;
  }

  /** Returns a chunk's column qualifier. Qualifiers sort in the same order as chunks. */
  public static byte[] column(long chunk) {
    return Bytes.toBytes(chunk ^ Long.MIN_VALUE);
  }

  public static long chunkIn(Cell cell) {
    return Bytes.toLong(cell.getQualifierArray(), cell.getQualifierOffset()) ^ Long.MIN_VALUE;
  }

  public static RoaringBitmap bitmapIn(Cell cell) throws IOException {
    RoaringBitmap bitmap = new RoaringBitmap();
    bitmap.deserialize(
        ByteBuffer.wrap(cell.getValueArray(), cell.getValueOffset(), cell.getValueLength()));
    return bitmap;
  }

  public static byte[] value(RoaringBitmap bitmap) {
    bitmap.runOptimize();
    byte[] bytes = new byte[bitmap.serializedSizeInBytes()];
    bitmap.serialize(ByteBuffer.wrap(bytes));
    return bytes;
  }
}
