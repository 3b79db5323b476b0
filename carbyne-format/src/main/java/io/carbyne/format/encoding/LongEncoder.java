package io.carbyne.format.encoding;

import static io.carbyne.format.kernel.Kernels.BLOCK;

import java.util.Arrays;
import java.util.EnumSet;
import java.util.Set;

/**
 * Chooses and stacks the encodings of a stream of longs, in the manner of BtrBlocks (Kuschewski and
 * others, 2023). Sizes are estimated from a few blocks. Packing decodes fastest, so another
 * encoding must beat it clearly, and none appears twice in one stack.
 */
public final class LongEncoder {
  public static final LongEncoder ADAPTIVE = new LongEncoder(EnumSet.noneOf(Encoding.class));

  private static final int SAMPLE_BLOCKS = 3;
  private static final int MAX_SHORT_COUNT = 24;
  private static final double CLEARLY_SMALLER = 0.8;

  private final Set<Encoding> used;

  private LongEncoder(Set<Encoding> used) {
    this.used = used;
  }

  /** Writes the first {@code count} values, at least one, and returns their bounds. */
  public Bounds write(long[] values, int count, PageOutput out) {
    Bounds[] blocks = Bounds.ofBlocks(values, count);
    Bounds bounds = Bounds.around(blocks);
    if (bounds.min() == bounds.max()) {
      ConstantStream.write(values[0], out);
    } else if (count <= MAX_SHORT_COUNT
        || (count <= VarintStream.MAX_COUNT && bounds.width() < 14)) {
      VarintStream.write(values, count, out);
    } else {
      long factor = allows(Encoding.SCALED) ? ScaledStream.commonFactor(values, count) : 1;
      if (factor > 1) {
        ScaledStream.write(values, count, factor, out, under(Encoding.SCALED));
      } else {
        writeSmallest(values, count, blocks, bounds, out);
      }
    }
    return bounds;
  }

  /** Writes the raw bits of floats, if {@code single}, or doubles. */
  public void writeFloats(long[] values, int count, boolean single, PageOutput out) {
    AlpStream.Scale scale =
        count > MAX_SHORT_COUNT ? AlpStream.Scale.choose(values, count, single) : null;
    if (scale == null) {
      write(values, count, out);
    } else {
      scale.write(values, count, out, this);
    }
  }

  private void writeSmallest(
      long[] values, int count, Bounds[] blocks, Bounds bounds, PageOutput out) {
    double packedBits = 0;
    double deltaBits = 0;
    int sampled = 0;
    int samples = Math.min(SAMPLE_BLOCKS, blocks.length);
    for (int sample = 0; sample < samples; sample++) {
      int block = (2 * sample + 1) * blocks.length / (2 * samples);
      int size = Blocks.size(block, count);
      long[] deltas = DeltaStream.differences(values, block * BLOCK, size);
      packedBits += (double) Frame.plan(values, block * BLOCK, size, blocks[block]).bits();
      deltaBits += (double) Frame.plan(deltas, 0, size, Bounds.of(deltas, 0, size)).bits();
      sampled += size;
    }
    // From here on, sizes are in bits per value.
    double packed = packedBits / sampled * CLEARLY_SMALLER;
    double delta = allows(Encoding.DELTA) ? deltaBits / sampled : Double.MAX_VALUE;
    double best = Math.min(packed, delta);

    int runs = allows(Encoding.RUN_LENGTH) ? RunLengthStream.countRuns(values, count) : count;
    int bitsPerRun = bounds.width() + Blocks.width(count / runs) + 2;
    double runLength = (double) runs * bitsPerRun / count;
    if (runs < count && (runLength < best || runs <= blocks.length)) {
      RunLengthStream.write(values, count, runs, out, under(Encoding.RUN_LENGTH));
      return;
    }
    int maxEntries = allows(Encoding.DICTIONARY) ? maxEntries(count, bounds, best) : 0;
    DictionaryStream.Distinct distinct =
        maxEntries > 0 ? DictionaryStream.Distinct.of(values, count, maxEntries) : null;
    if (distinct != null) {
      distinct.write(values, count, out, under(Encoding.DICTIONARY));
    } else if (delta < packed) {
      DeltaStream.write(values, count, out, under(Encoding.DELTA));
    } else {
      writePacked(values, count, blocks, out);
    }
  }

  /**
   * Returns the size of the largest dictionary whose entries and codes take fewer than {@code
   * bitsToBeat} bits per value.
   */
  private static int maxEntries(int count, Bounds bounds, double bitsToBeat) {
    int entries = 0;
    for (int width = 1; 1L << width <= count / 2; width++) {
      if (width + (double) bounds.width() * (1 << width) / count < bitsToBeat) {
        entries = 1 << width;
      }
    }
    return entries;
  }

  private void writePacked(long[] values, int count, Bounds[] blocks, PageOutput out) {
    PatchedStream.Patches exceptions = new PatchedStream.Patches();
    long[] rest = values;
    for (int block = 0; block < blocks.length && allows(Encoding.PATCHED); block++) {
      int from = block * BLOCK;
      int to = from + Blocks.size(block, count);
      Frame frame = Frame.plan(values, from, to - from, blocks[block]);
      if (frame.exceptions() > 0) {
        rest = rest == values ? Arrays.copyOf(values, count) : rest;
        for (int i = from; i < to; i++) {
          if (!frame.holds(values[i])) {
            exceptions.add(i, values[i]);
            rest[i] = frame.base();
          }
        }
        blocks[block] = Bounds.of(rest, from, to);
      }
    }
    exceptions.write(out, under(Encoding.PATCHED));
    PackedStream.write(rest, count, blocks, out);
  }

  private boolean allows(Encoding encoding) {
    return !used.contains(encoding);
  }

  private LongEncoder under(Encoding encoding) {
    Set<Encoding> stack = EnumSet.of(encoding);
    stack.addAll(used);
    return new LongEncoder(stack);
  }
}
