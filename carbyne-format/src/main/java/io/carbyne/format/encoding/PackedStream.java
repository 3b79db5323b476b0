package io.carbyne.format.encoding;

import static io.carbyne.format.kernel.Kernels.BLOCK;
import static io.carbyne.format.kernel.Kernels.LANES;

import io.carbyne.format.filter.Match;
import io.carbyne.format.kernel.Kernels;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Frame of reference: each block is its smallest value, and the rest packed as offsets from it. */
final class PackedStream extends LongStream {
  private final byte[] bytes;
  private final @Nullable BulkBytes bulk;
  private final long[] bases;
  private final int[] widths;
  private final int[] offsets;

  /** {@code blockBounds} holds the minimum and maximum of each block. */
  static void write(long[] values, int count, Bounds[] blockBounds, PageOutput out) {
    out.begin(Encoding.PACKED);
    long lastBase = 0;
    for (int block = 0; block < blockBounds.length; block++) {
      long base = blockBounds[block].min();
      int width = blockBounds[block].width();
      out.writeSigned(base - lastBase);
      out.writeUnsigned(width);
      lastBase = base;
      if (width > 0) {
        pack(values, block * BLOCK, Blocks.size(block, count), base, width, out);
      }
    }
  }

  private static void pack(
      long[] values, int from, int size, long base, int width, PageOutput out) {
    int at = out.extend(Kernels.packedBytes(size, width));
    int padded = padded(size);
    if (padded == size) {
      Kernels.fastest().pack(values, from, size, base, width, out.bytes(), at);
    } else {
      long[] last = Arrays.copyOfRange(values, from, from + padded);
      Arrays.fill(last, size, padded, base);
      Kernels.fastest().pack(last, 0, padded, base, width, out.bytes(), at);
    }
  }

  private static int padded(int size) {
    return (size + LANES - 1) & -LANES;
  }

  PackedStream(PageInput in, int count) {
    super(count);
    bytes = in.bytes();
    bulk = in.bulk();
    bases = new long[Blocks.count(count)];
    widths = new int[bases.length];
    offsets = new int[bases.length];
    long base = 0;
    for (int block = 0; block < bases.length; block++) {
      base += in.readSigned();
      bases[block] = base;
      widths[block] = in.readCount(Long.SIZE);
      offsets[block] = in.skipBulk(Kernels.packedBytes(Blocks.size(block, count), widths[block]));
    }
  }

  @Override
  void decodeBlock(int block, long[] into, int at) {
    int size = padded(Blocks.size(block, count));
    if (widths[block] == 0) {
      Arrays.fill(into, at, at + size, bases[block]);
    } else {
      if (bulk != null) {
        bulk.require(offsets[block], offsets[block] + Kernels.packedBytes(size, widths[block]));
      }
      Kernels.fastest().unpack(bytes, offsets[block], size, bases[block], widths[block], into, at);
    }
  }

  @Override
  Match matchBlock(int block, LongMatcher test) {
    long base = bases[block];
    long top = widths[block] == 0 ? base : base + (-1L >>> -widths[block]);
    // If the upper bound overflowed, it says nothing about the values.
    return top < base ? Match.SOME : test.matchBetween(base, top);
  }

  @Override
  public String describe() {
    return "packed";
  }
}
