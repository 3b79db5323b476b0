package io.carbyne.hbase.stored;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.apache.hadoop.io.WritableUtils;

/**
 * Encodes byte strings and lists. Each is prefixed with its length, as one of Hadoop's
 * variable-length integers.
 */
public final class Binary {
  private Binary() {}

  /** Writes one value. */
  public interface Encoder<T> {
    void write(T value, DataOutputStream out) throws IOException;
  }

  /** Reads one value. */
  public interface Decoder<T> {
    T read(DataInputStream in) throws IOException;
  }

  public static <T> byte[] encode(T value, Encoder<T> encoder) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    encoder.write(value, new DataOutputStream(bytes));
    return bytes.toByteArray();
  }

  public static <T> T decode(byte[] bytes, Decoder<T> decoder) throws IOException {
    return decoder.read(new DataInputStream(new ByteArrayInputStream(bytes)));
  }

  public static void writeBytes(byte[] bytes, DataOutputStream out) throws IOException {
    WritableUtils.writeVInt(out, bytes.length);
    out.write(bytes);
  }

  public static byte[] readBytes(DataInputStream in) throws IOException {
    return in.readNBytes(readLength(in));
  }

  public static <T> void writeList(Collection<T> items, DataOutputStream out, Encoder<T> encoder)
      throws IOException {
    WritableUtils.writeVInt(out, items.size());
    for (T item : items) {
      encoder.write(item, out);
    }
  }

  public static <T> List<T> readList(DataInputStream in, Decoder<T> decoder) throws IOException {
    int size = readLength(in);
    List<T> items = new ArrayList<>(size);
    for (int i = 0; i < size; i++) {
      items.add(decoder.read(in));
    }
    return items;
  }

  /**
   * Reads a length or a count, and checks it against the bytes that remain. Every item takes at
   * least one byte, so damage cannot cause a huge allocation.
   */
  public static int readLength(DataInputStream in) throws IOException {
    int length = WritableUtils.readVInt(in);
    if (length < 0 || length > in.available()) {
      throw new EOFException("A value of the tag store is damaged: it has a length of " + length);
    }
    return length;
  }
}
