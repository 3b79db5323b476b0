package io.carbyne.core.bitmap;

import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.roaringbitmap.RoaringBitmap;

/**
 * Converts sets to and from their stored form: a tag, and then Roaring's portable 64-bit format.
 * That is the number of buckets, and for each its high half and a 32-bit bitmap, in unsigned order.
 */
public final class IdSetCodec {
  /** The tag that starts every stored set. Its last byte is the format version. */
  private static final byte[] TAG = {'C', 'B', 'M', 1};

  private static final long MAX_BYTES = 1L << 30;
  private static final int BUFFER_BYTES = 8 << 10;

  private IdSetCodec() {}

  /** Equal sets give equal bytes, so bitmaps can be compared and grouped. */
  public static byte[] encode(IdSet ids) {
    long length = (long) TAG.length + Long.BYTES;
    for (RoaringBitmap bucket : ids.buckets().values()) {
      // When run encoding ties in size, a container keeps its current form, so reset the form
      // first.
      bucket.removeRunCompression();
      bucket.runOptimize();
      length += Integer.BYTES + bucket.serializedSizeInBytes();
    }
    if (length > MAX_BYTES) {
      throw CarbyneException.pastLimit(
          "A bitmap of %s ids is past the limit of 1 GB. Make several, or number the ids more densely.",
          ids.size());
    }
    ByteBuffer out = ByteBuffer.allocate((int) length).order(ByteOrder.LITTLE_ENDIAN);
    out.put(TAG).putLong(ids.buckets().size());
    for (Map<Integer, RoaringBitmap> half :
        List.of(ids.buckets().tailMap(0), ids.buckets().headMap(0))) {
      half.forEach((high, bucket) -> bucket.serialize(out.putInt(high)));
    }
    return out.array();
  }

  /** Other data may start with the tag by chance, so this decodes all the bytes. */
  public static boolean isBitmap(byte[] bytes) {
    if (!hasTag(bytes, 0, bytes.length)) {
      return false;
    }
    try {
      decode(bytes);
      return true;
    } catch (CarbyneException e) {
      return false;
    }
  }

  private static boolean hasTag(byte[] bytes, int from, int to) {
    int end = from + TAG.length;
    return end <= to && Arrays.equals(bytes, from, end, TAG, 0, TAG.length);
  }

  public static IdSet decode(byte[] bytes) {
    return decode(bytes, 0, bytes.length);
  }

  /** Reads the bytes from {@code from} to before {@code to}. */
  public static IdSet decode(byte[] bytes, int from, int to) {
    int start = from + TAG.length;
    if (!hasTag(bytes, from, to)) {
      throw CarbyneException.invalid(
          "A value of %s bytes is not a bitmap of ids, since it does not start with X'43424D01'. Make bitmaps with bitmap_agg or bitmap_from_array.",
          to - from);
    }
    try {
      return read(
          new DataInputStream(new ByteArrayInputStream(bytes, start, to - start)),
          // Roaring needs a buffer whose length is a multiple of 8 bytes.
          new byte[to - start < BUFFER_BYTES ? Long.BYTES * Long.SIZE : BUFFER_BYTES]);
    } catch (IOException | RuntimeException e) {
      throw new CarbyneException(
          ErrorCode.INVALID_ARGUMENT,
          "A bitmap of %s bytes is damaged: what follows its tag is not in Roaring's portable 64-bit format. Make it again."
              .formatted(to - from),
          e);
    }
  }

  private static IdSet read(DataInputStream in, byte[] buffer) throws IOException {
    IdSet ids = new IdSet();
    long previous = -1;
    for (long left = Long.reverseBytes(in.readLong()); left != 0; left--) {
      int high = Integer.reverseBytes(in.readInt());
      RoaringBitmap bucket = new RoaringBitmap();
      bucket.deserialize(in, buffer);
      if (Integer.toUnsignedLong(high) <= previous || !bucket.validate()) {
        throw new IOException("its ids are out of order, or miscounted");
      }
      previous = Integer.toUnsignedLong(high);
      if (!bucket.isEmpty()) {
        ids.buckets().put(high, bucket);
      }
    }
    if (in.available() > 0) {
      throw new IOException("bytes follow its end");
    }
    return ids;
  }
}
