package io.carbyne.format.encoding;

import static io.carbyne.format.kernel.Kernels.BLOCK;

/**
 * Stores the differences between neighbouring values, restarting in each block. Overflow wraps
 * around.
 */
final class DeltaStream extends LongStream {
  private final long[] firsts;
  private final LongStream deltas;

  /**
   * A block's first difference is never read. It is set equal to the second, so that it does not
   * widen the packing.
   */
  static long[] differences(long[] values, int from, int count) {
    long[] deltas = new long[count];
    for (int i = 1; i < count; i++) {
      deltas[i] = values[from + i] - values[from + i - 1];
    }
    for (int i = 0; i + 1 < count; i += BLOCK) {
      deltas[i] = deltas[i + 1];
    }
    return deltas;
  }

  static void write(long[] values, int count, PageOutput out, LongEncoder children) {
    long[] firsts = new long[Blocks.count(count)];
    for (int block = 0; block < firsts.length; block++) {
      firsts[block] = values[block * BLOCK];
    }
    out.begin(Encoding.DELTA);
    children.write(firsts, firsts.length, out);
    children.write(differences(values, 0, count), count, out);
  }

  DeltaStream(PageInput in, int count) {
    super(count);
    firsts = in.readLongs(Blocks.count(count)).decodeAll();
    deltas = in.readLongs(count);
  }

  @Override
  void decodeBlock(int block, long[] into, int at) {
    deltas.decodeBlock(block, into, at);
    long value = firsts[block];
    into[at] = value;
    for (int i = at + 1, end = at + Blocks.size(block, count); i < end; i++) {
      value += into[i];
      into[i] = value;
    }
  }

  @Override
  public String describe() {
    return "delta+" + deltas.describe();
  }
}
