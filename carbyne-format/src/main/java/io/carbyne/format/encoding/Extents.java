package io.carbyne.format.encoding;

import static io.carbyne.format.kernel.Kernels.BLOCK;

/**
 * The offsets of values that are stored one after another. Each block's total length is stored
 * beside the values' lengths, so finding a value needs the sum of only one block's lengths.
 */
final class Extents {
  private final LongStream lengths;
  private final int[] blockStarts;
  private final int[] starts;
  private int openBlock = -1;

  /** The offsets say where each value starts and, after those, where the last one ends. */
  static void write(int[] offsets, int count, PageOutput out) {
    long[] totals = new long[Blocks.count(count)];
    for (int block = 0; block < totals.length; block++) {
      int first = block * BLOCK;
      totals[block] = (long) offsets[first + Blocks.size(block, count)] - offsets[first];
    }
    long[] lengths = new long[count];
    for (int i = 0; i < count; i++) {
      lengths[i] = (long) offsets[i + 1] - offsets[i];
    }
    LongEncoder.ADAPTIVE.write(totals, totals.length, out);
    LongEncoder.ADAPTIVE.write(lengths, count, out);
  }

  Extents(PageInput in, int count) {
    blockStarts = in.readLongs(Blocks.count(count)).decodeOffsets();
    lengths = in.readLongs(count);
    starts = new int[Math.min(count, BLOCK) + 1];
  }

  int total() {
    return blockStarts[blockStarts.length - 1];
  }

  int start(int position) {
    return startsIn(position / BLOCK)[position % BLOCK];
  }

  int end(int position) {
    return startsIn(position / BLOCK)[position % BLOCK + 1];
  }

  /**
   * Returns the offset of each value in a block, followed by the block's end. The array is valid
   * until the next call.
   */
  int[] startsIn(int block) {
    if (block != openBlock) {
      open(block);
    }
    return starts;
  }

  private void open(int block) {
    long[] values = lengths.block(block);
    long at = blockStarts[block];
    long bits = 0;
    starts[0] = (int) at;
    for (int i = 0, size = Blocks.size(block, lengths.count); i < size; i++) {
      bits |= values[i];
      at += values[i];
      starts[i + 1] = (int) at;
    }
    if (bits >>> 31 != 0 || at != blockStarts[block + 1]) {
      throw new IllegalArgumentException("a block's lengths do not add up to its total");
    }
    openBlock = block;
  }
}
