package io.carbyne.format.encoding;

import java.util.Arrays;

/**
 * The cheapest way found to pack one block: values within {@code width} bits above {@code base} are
 * packed, and the others are exceptions.
 */
record Frame(long base, int width, int exceptions, long bits) {
  private static final int SAMPLE = 32;
  private static final int TRIMMED = 2;

  /**
   * The cost of an exception in bits: its position, plus a penalty for the time that patching
   * takes.
   */
  private static final int EXCEPTION_BITS = 20;

  static Frame plan(long[] values, int from, int size, Bounds bounds) {
    int fullWidth = bounds.width();
    Frame best = new Frame(bounds.min(), fullWidth, 0, (long) size * fullWidth);
    if (fullWidth < 3 || size < 2 * SAMPLE) {
      return best;
    }
    long[] sample = new long[SAMPLE];
    // The stride is odd, so that the sample does not align with a periodic pattern in the data.
    int stride = (size / SAMPLE - 1) | 1;
    Arrays.setAll(sample, i -> values[from + i * stride]);
    Arrays.sort(sample);
    long low = sample[TRIMMED];
    long spread = sample[SAMPLE - 1 - TRIMMED] - low;
    if (Blocks.width(spread) + 2 > fullWidth) {
      return best;
    }

    // The base is the smallest value that is not itself an outlier.
    long base = low;
    for (int i = from; i < from + size; i++) {
      if (values[i] < base && Long.compareUnsigned(low - values[i], spread + 1) <= 0) {
        base = values[i];
      }
    }
    int[] valuesOfWidth = new int[Long.SIZE + 1];
    for (int i = from; i < from + size; i++) {
      valuesOfWidth[values[i] < base ? Long.SIZE : Blocks.width(values[i] - base)]++;
    }
    int exceptions = size;
    for (int width = 0; width < fullWidth; width++) {
      exceptions -= valuesOfWidth[width];
      long bits = (long) size * width + (long) exceptions * (EXCEPTION_BITS + fullWidth);
      if (bits < best.bits) {
        best = new Frame(base, width, exceptions, bits);
      }
    }
    return best;
  }

  boolean holds(long value) {
    return value >= base && Blocks.width(value - base) <= width;
  }
}
