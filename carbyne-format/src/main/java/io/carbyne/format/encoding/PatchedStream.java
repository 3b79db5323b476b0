package io.carbyne.format.encoding;

import static io.carbyne.format.kernel.Kernels.BLOCK;

import java.util.Arrays;

/** Stores a few outliers separately, so that they do not spoil the encoding of the other values. */
final class PatchedStream extends LongStream {
  private final int[] positions;
  private final long[] patches;
  private final LongStream rest;

  /** Collects exceptions, in order of position. */
  static final class Patches {
    private long[] positions = new long[16];
    private long[] values = new long[16];
    private int count;

    void add(int position, long value) {
      if (count == positions.length) {
        positions = Arrays.copyOf(positions, count * 2);
        values = Arrays.copyOf(values, count * 2);
      }
      positions[count] = position;
      values[count++] = value;
    }

    /** Writes any exceptions. The stream that they belong to must follow. */
    void write(PageOutput out, LongEncoder children) {
      if (count > 0) {
        out.begin(Encoding.PATCHED);
        out.writeUnsigned(count);
        children.write(positions, count, out);
        children.write(values, count, out);
      }
    }
  }

  PatchedStream(PageInput in, int count) {
    super(count);
    positions = new int[in.readCount(count)];
    long[] decoded = in.readLongs(positions.length).decodeAll();
    Arrays.setAll(positions, i -> Math.toIntExact(decoded[i]));
    patches = in.readLongs(positions.length).decodeAll();
    rest = in.readLongs(count);
  }

  @Override
  void decodeBlock(int block, long[] into, int at) {
    rest.decodeBlock(block, into, at);
    int start = block * BLOCK;
    int i = Blocks.lowerBound(positions, 0, positions.length, start);
    for (; i < positions.length && positions[i] < start + BLOCK; i++) {
      into[at + positions[i] - start] = patches[i];
    }
  }

  @Override
  public String describe() {
    return "patched+" + rest.describe();
  }
}
