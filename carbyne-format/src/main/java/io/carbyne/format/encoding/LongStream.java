package io.carbyne.format.encoding;

import static io.carbyne.format.kernel.Kernels.BLOCK;

import io.carbyne.format.filter.Match;

/**
 * A stream of encoded longs, in which each block can be decoded independently. It is not
 * thread-safe.
 */
public abstract class LongStream {
  final int count;
  private long[] scratch = {};
  private int scratchBlock = -1;

  LongStream(int count) {
    this.count = count;
  }

  /** Decodes one block. The target has room for its size rounded up to a multiple of 64. */
  abstract void decodeBlock(int block, long[] into, int at);

  /** The stack of encodings that holds the values, outermost first. */
  public abstract String describe();

  /** Decodes the values at some ascending positions, touching only their blocks. */
  public final void read(int[] positions, int size, long[] into) {
    for (int i = 0; i < size; ) {
      int block = positions[i] / BLOCK;
      int start = block * BLOCK;
      if (size - i >= BLOCK && positions[i + BLOCK - 1] == start + BLOCK - 1) {
        decodeBlock(block, into, i);
        i += BLOCK;
      } else {
        long[] values = block(block);
        int end = Blocks.lowerBound(positions, i, Math.min(size, i + BLOCK), start + BLOCK);
        for (; i < end; i++) {
          into[i] = values[positions[i] - start];
        }
      }
    }
  }

  /** Clears the bit of each value that fails the test. Blocks with no bit set are not decoded. */
  public void select(LongMatcher test, long[] bits) {
    for (int block = 0; block < Blocks.count(count); block++) {
      if (!Blocks.anySelected(bits, block, count)) {
        continue;
      }
      int size = Blocks.size(block, count);
      Match match = matchBlock(block, test);
      if (match == Match.NONE) {
        Blocks.clear(bits, block * BLOCK, block * BLOCK + size);
      } else if (match == Match.SOME) {
        test.select(block(block), bits, block * Blocks.WORDS, Blocks.words(size));
      }
    }
  }

  /** Tests a block by the encoding's metadata alone, without decoding it. */
  Match matchBlock(int block, LongMatcher test) {
    return Match.SOME;
  }

  /** One block's values, valid until the next call. */
  final long[] block(int block) {
    if (block != scratchBlock) {
      if (scratchBlock < 0) {
        scratch = new long[Blocks.words(Math.min(count, BLOCK)) * Long.SIZE];
      }
      decodeBlock(block, scratch, 0);
      scratchBlock = block;
    }
    return scratch;
  }

  /** All the values, followed by some padding. */
  final long[] decodeAll() {
    long[] values = new long[Blocks.words(count) * Long.SIZE];
    for (int block = 0; block < Blocks.count(count); block++) {
      decodeBlock(block, values, block * BLOCK);
    }
    return values;
  }

  /** Treats the values as lengths, and returns the offset of each, followed by their total. */
  public final int[] decodeOffsets() {
    int[] offsets = new int[count + 1];
    long total = 0;
    long signs = 0;
    for (int block = 0; block < Blocks.count(count); block++) {
      long[] lengths = block(block);
      for (int i = 0, size = Blocks.size(block, count), at = block * BLOCK + 1; i < size; i++) {
        signs |= lengths[i];
        total += lengths[i];
        offsets[at + i] = (int) total;
      }
    }
    if ((signs | total) >>> 31 != 0) {
      throw new IllegalArgumentException("a length is negative or too large");
    }
    return offsets;
  }
}
