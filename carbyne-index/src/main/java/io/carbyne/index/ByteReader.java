package io.carbyne.index;

import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.Objects;

/** Reads what a {@link ByteWriter} wrote. */
public final class ByteReader {
  private final ByteBuffer buffer;

  public ByteReader(ByteBuffer buffer) {
    this.buffer = buffer;
  }

  public boolean hasMore() {
    return buffer.hasRemaining();
  }

  public int position() {
    return buffer.position();
  }

  public void moveTo(int position) {
    buffer.position(position);
  }

  public long number() {
    long value = 0;
    for (int shift = 0; ; shift += 7) {
      byte next = buffer.get();
      value |= (long) (next & 0x7F) << shift;
      if (next >= 0) {
        return value;
      }
    }
  }

  public int count() {
    return (int) Objects.checkIndex(number(), Integer.MAX_VALUE + 1L);
  }

  /**
   * Validates a count of items that each take at least one byte, so that a damaged count cannot
   * cause a huge allocation.
   */
  public int checkCount(int count) {
    if (count > buffer.remaining()) {
      throw new BufferUnderflowException();
    }
    return count;
  }

  public byte[] bytes() {
    byte[] bytes = new byte[checkCount(count())];
    buffer.get(bytes);
    return bytes;
  }

  /** Reads a slice into an array, and returns where it ends there. */
  public int bytes(byte[] into, int at) {
    int length = count();
    buffer.get(into, at, length);
    return at + length;
  }
}
