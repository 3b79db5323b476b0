package io.carbyne.format.encoding;

import static io.carbyne.format.kernel.Kernels.BLOCK;

/** The smallest and the largest of some longs. */
public record Bounds(long min, long max) {
  static Bounds of(long[] values, int from, int to) {
    long min = values[from];
    long max = min;
    for (int i = from + 1; i < to; i++) {
      long value = values[i];
      if (value < min) {
        min = value;
      }
      if (value > max) {
        max = value;
      }
    }
    return new Bounds(min, max);
  }

  static Bounds[] ofBlocks(long[] values, int count) {
    Bounds[] blocks = new Bounds[Blocks.count(count)];
    for (int block = 0; block < blocks.length; block++) {
      blocks[block] = of(values, block * BLOCK, block * BLOCK + Blocks.size(block, count));
    }
    return blocks;
  }

  static Bounds around(Bounds[] parts) {
    long min = Long.MAX_VALUE;
    long max = Long.MIN_VALUE;
    for (Bounds part : parts) {
      min = Math.min(min, part.min);
      max = Math.max(max, part.max);
    }
    return new Bounds(min, max);
  }

  /**
   * The number of bits needed for an offset from the minimum. The difference is unsigned, so it
   * cannot overflow.
   */
  int width() {
    return Blocks.width(max - min);
  }
}
