package io.carbyne.index;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * A growable buffer of byte strings and variable-length integers. An integer takes seven bits in
 * each byte, lowest bits first.
 */
public final class ByteWriter {
  private static final int MAX_NUMBER_BYTES = 10;

  private byte[] bytes = new byte[64];
  private int size;

  public int size() {
    return size;
  }

  public void clear() {
    size = 0;
  }

  public ByteWriter number(long value) {
    reserve(MAX_NUMBER_BYTES);
    long rest = value;
    for (; (rest & ~0x7FL) != 0; rest >>>= 7) {
      bytes[size++] = (byte) (rest | 0x80);
    }
    bytes[size++] = (byte) rest;
    return this;
  }

  /** Writes the slice's length, and then the slice. */
  public ByteWriter bytes(byte[] source, int from, int to) {
    number(to - from);
    reserve(to - from);
    System.arraycopy(source, from, bytes, size, to - from);
    size += to - from;
    return this;
  }

  public ByteWriter bytes(ByteWriter source) {
    return bytes(source.bytes, 0, source.size);
  }

  /** Reads what has been written so far. */
  public ByteReader reader() {
    return new ByteReader(ByteBuffer.wrap(bytes, 0, size));
  }

  public void writeTo(OutputStream out) throws IOException {
    out.write(bytes, 0, size);
  }

  private void reserve(int length) {
    if (length > bytes.length - size) {
      bytes = Arrays.copyOf(bytes, Math.max(2 * bytes.length, size + length));
    }
  }
}
