package io.carbyne.format.kernel;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

final class ScalarKernels implements Kernels {
  static final Kernels INSTANCE = new ScalarKernels();

  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final int STRIDE = LANES * Long.BYTES;

  private ScalarKernels() {}

  @Override
  public void pack(
      long[] values, int from, int count, long base, int width, byte[] into, int offset) {
    for (int lane = 0; lane < LANES; lane++) {
      int at = offset + lane * Long.BYTES;
      long word = 0;
      int used = 0;
      for (int i = lane; i < count; i += LANES) {
        long value = values[from + i] - base;
        word |= value << used;
        used += width;
        if (used >= Long.SIZE) {
          WORDS.set(into, at, word);
          at += STRIDE;
          used -= Long.SIZE;
          word = used == 0 ? 0 : value >>> (width - used);
        }
      }
      if (used > 0) {
        WORDS.set(into, at, word);
      }
    }
  }

  @Override
  public void unpack(
      byte[] packed, int offset, int count, long base, int width, long[] into, int at) {
    long mask = -1L >>> -width;
    for (int i = 0, bit = 0; i < count; i += LANES, bit += width) {
      int words = offset + (bit >>> 6) * STRIDE;
      int shift = bit & 63;
      if (shift + width <= Long.SIZE) {
        for (int lane = 0; lane < LANES; lane++) {
          long word = (long) WORDS.get(packed, words + lane * Long.BYTES);
          into[at + i + lane] = ((word >>> shift) & mask) + base;
        }
      } else {
        for (int lane = 0; lane < LANES; lane++) {
          long low = (long) WORDS.get(packed, words + lane * Long.BYTES);
          long high = (long) WORDS.get(packed, words + STRIDE + lane * Long.BYTES);
          into[at + i + lane] = (((low >>> shift) | (high << -shift)) & mask) + base;
        }
      }
    }
  }

  @Override
  public void selectRange(
      long[] values, long low, long high, boolean negated, long[] bits, int firstWord, int words) {
    // Shifting the range to start at the smallest long reduces the test to one signed comparison.
    long shift = Long.MIN_VALUE - low;
    long limit = high + shift;
    for (int word = 0; word < words; word++) {
      long outside = 0;
      for (int bit = 0; bit < Long.SIZE; bit++) {
        outside |= (values[word * Long.SIZE + bit] + shift > limit ? 1L : 0L) << bit;
      }
      bits[firstWord + word] &= negated ? outside : ~outside;
    }
  }
}
