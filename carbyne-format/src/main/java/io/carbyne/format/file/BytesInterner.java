package io.carbyne.format.file;

import io.carbyne.format.type.Type;
import io.carbyne.format.vector.FlatBytesVector;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Numbers distinct byte strings in the order first seen, up to a chunk dictionary's limits. */
final class BytesInterner {
  static final int FULL = -1;
  static final int MAX_ENTRIES = Character.MAX_VALUE;

  private static final int MAX_BYTES = ColumnIndexValidator.MAX_DICTIONARY_BYTES;
  private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private final FlatBytesVector entries = new FlatBytesVector(Type.BINARY);
  private char[] codePlusOne = new char[64];

  FlatBytesVector entries() {
    return entries;
  }

  long retainedBytes() {
    return entries.retainedBytes() + (long) Character.BYTES * codePlusOne.length;
  }

  /**
   * Returns the code of the row's value, or {@link #FULL} if the value is new and there is no room
   * for it.
   */
  int intern(FlatBytesVector values, int row) {
    byte[] data = values.data();
    int start = values.start(row);
    int length = values.end(row) - start;
    int slot = slotOf(data, start, length);
    if (codePlusOne[slot] != 0) {
      return codePlusOne[slot] - 1;
    }
    if (entries.size() == MAX_ENTRIES || length > MAX_BYTES - entries.byteCount()) {
      return FULL;
    }
    entries.append(data, start, length);
    codePlusOne[slot] = (char) entries.size();
    // A sparse table keeps probes, and so mispredicted branches, rare.
    if (entries.size() * 4 > codePlusOne.length) {
      codePlusOne = new char[codePlusOne.length * 4];
      for (int code = 0; code < entries.size(); code++) {
        codePlusOne[slotOf(entries.data(), entries.start(code), entries.length(code))] =
            (char) (code + 1);
      }
    }
    return entries.size() - 1;
  }

  private int slotOf(byte[] data, int start, int length) {
    int fullWordBytes = length & -Long.BYTES;
    long tailMask = ~(-1L << ((length - fullWordBytes) * Byte.SIZE));
    long tail = (long) WORDS.get(data, start + fullWordBytes) & tailMask;
    long hash = (tail + length) * GOLDEN_RATIO;
    for (int i = 0; i < fullWordBytes; i += Long.BYTES) {
      hash = (Long.rotateLeft(hash, 29) ^ (long) WORDS.get(data, start + i)) * GOLDEN_RATIO;
    }
    int mask = codePlusOne.length - 1;
    byte[] known = entries.data();
    for (int slot = (int) (hash >>> Long.numberOfLeadingZeros(mask)); ; slot = (slot + 1) & mask) {
      int code = codePlusOne[slot] - 1;
      if (code < 0) {
        return slot;
      }
      int at = entries.start(code);
      if (entries.end(code) - at == length) {
        long difference = ((long) WORDS.get(known, at + fullWordBytes) & tailMask) ^ tail;
        for (int i = 0; i < fullWordBytes; i += Long.BYTES) {
          difference |= (long) WORDS.get(known, at + i) ^ (long) WORDS.get(data, start + i);
        }
        if (difference == 0) {
          return slot;
        }
      }
    }
  }
}
