package io.carbyne.format.encoding;

import java.util.Arrays;
import java.util.EnumSet;
import java.util.Set;

/**
 * A reusable buffer for the page being encoded. It also records every encoding that has been
 * written to it.
 */
public final class PageOutput {
  private static final int MAX_VARINT_BYTES = 10;

  private final Set<Encoding> encodings = EnumSet.noneOf(Encoding.class);
  private byte[] bytes = new byte[256];
  private int size;

  public byte[] bytes() {
    return bytes;
  }

  public int size() {
    return size;
  }

  public Set<Encoding> encodings() {
    return encodings;
  }

  public void clear() {
    size = 0;
  }

  void begin(Encoding encoding) {
    encodings.add(encoding);
    writeByte(encoding.tag());
  }

  void writeByte(int value) {
    int at = extend(1);
    bytes[at] = (byte) value;
  }

  void writeUnsigned(long value) {
    int at = extend(MAX_VARINT_BYTES);
    for (; (value & ~0x7FL) != 0; value >>>= 7) {
      bytes[at++] = (byte) (value | 0x80);
    }
    bytes[at] = (byte) value;
    size = at + 1;
  }

  void writeSigned(long value) {
    writeUnsigned((value << 1) ^ (value >> 63));
  }

  void writeBytes(byte[] source, int offset, int length) {
    int at = extend(length);
    System.arraycopy(source, offset, bytes, at, length);
  }

  /** Adds bytes for the caller to fill in, and returns where they start. */
  int extend(int length) {
    int at = size;
    size = Math.addExact(size, length);
    if (size > bytes.length) {
      bytes = Arrays.copyOf(bytes, Math.max(size, bytes.length + (bytes.length >> 1)));
    }
    return at;
  }
}
