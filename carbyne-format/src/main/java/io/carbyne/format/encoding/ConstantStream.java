package io.carbyne.format.encoding;

import io.carbyne.format.filter.Match;
import java.util.Arrays;

/** One value for every position. */
final class ConstantStream extends LongStream {
  private final long value;

  static void write(long value, PageOutput out) {
    out.begin(Encoding.CONSTANT);
    out.writeSigned(value);
  }

  ConstantStream(PageInput in, int count) {
    super(count);
    value = in.readSigned();
  }

  @Override
  void decodeBlock(int block, long[] into, int at) {
    Arrays.fill(into, at, at + Blocks.size(block, count), value);
  }

  @Override
  Match matchBlock(int block, LongMatcher test) {
    return test.matchBetween(value, value);
  }

  @Override
  public String describe() {
    return "constant";
  }
}
