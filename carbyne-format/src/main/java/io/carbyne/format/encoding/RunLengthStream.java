package io.carbyne.format.encoding;

import static io.carbyne.format.kernel.Kernels.BLOCK;

import java.util.Arrays;

/** Runs of equal values, as each run's length and value. A filter tests each run once. */
final class RunLengthStream extends LongStream {
  private static final int SHORT_RUN = 16;

  private final int[] starts;
  private final LongStream valueStream;
  private final long[] values;

  static int countRuns(long[] values, int count) {
    int runs = 1;
    for (int i = 1; i < count; i++) {
      long difference = values[i] ^ values[i - 1];
      runs += (int) ((difference | -difference) >>> 63);
    }
    return runs;
  }

  static void write(long[] values, int count, int runs, PageOutput out, LongEncoder children) {
    long[] lengths = new long[runs];
    long[] runValues = new long[runs];
    int run = 0;
    int start = 0;
    for (int i = 1; i <= count; i++) {
      if (i == count || values[i] != values[start]) {
        lengths[run] = (long) i - start;
        runValues[run++] = values[start];
        start = i;
      }
    }
    out.begin(Encoding.RUN_LENGTH);
    out.writeUnsigned(runs);
    children.write(lengths, runs, out);
    children.write(runValues, runs, out);
  }

  RunLengthStream(PageInput in, int count) {
    super(count);
    int runs = in.readCount(count);
    starts = in.readLongs(runs).decodeOffsets();
    valueStream = in.readLongs(runs);
    values = valueStream.decodeAll();
    if (starts[runs] != count) {
      throw new IllegalArgumentException("runs of " + starts[runs] + " values stand for " + count);
    }
  }

  @Override
  void decodeBlock(int block, long[] into, int at) {
    int from = block * BLOCK;
    int to = from + Blocks.size(block, count);
    int shift = at - from;
    for (int run = Blocks.lowerBound(starts, 0, starts.length, from + 1) - 1; from < to; run++) {
      int end = Math.min(to, starts[run + 1]);
      if (end - from <= SHORT_RUN && from + SHORT_RUN <= to) {
        // A loop of fixed length has no branch to mispredict, and the next run overwrites the
        // excess.
        long value = values[run];
        for (int i = 0; i < SHORT_RUN; i++) {
          into[shift + from + i] = value;
        }
      } else {
        Arrays.fill(into, shift + from, shift + end, values[run]);
      }
      from = end;
    }
  }

  @Override
  public void select(LongMatcher test, long[] bits) {
    for (int run = 0; run + 1 < starts.length; run++) {
      if (!test.test(values[run])) {
        Blocks.clear(bits, starts[run], starts[run + 1]);
      }
    }
  }

  @Override
  public String describe() {
    return "runs+" + valueStream.describe();
  }
}
