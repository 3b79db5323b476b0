package io.carbyne.format.encoding;

/**
 * Stores values that share a common factor as their quotients, such as timestamps in microseconds
 * that are all exact seconds.
 */
final class ScaledStream extends LongStream {
  private final long factor;
  private final LongStream quotients;

  /** The greatest common divisor, or 1 where scaling would save nothing. */
  static long commonFactor(long[] values, int count) {
    long factor = 0;
    for (int i = 0; i < count && factor != 1; i++) {
      if (values[i] == Long.MIN_VALUE) {
        return 1;
      }
      long larger = Math.abs(values[i]);
      while (factor != 0) {
        long remainder = larger % factor;
        larger = factor;
        factor = remainder;
      }
      factor = larger;
    }
    return Math.max(factor, 1);
  }

  static void write(long[] values, int count, long factor, PageOutput out, LongEncoder children) {
    // Each division is exact, so it is a shift and a product with the odd part's inverse mod 2^64.
    int twos = Long.numberOfTrailingZeros(factor);
    long odd = factor >> twos;
    long inverse = odd;
    for (int correctBits = 3; correctBits < Long.SIZE; correctBits *= 2) {
      inverse *= 2 - odd * inverse;
    }
    long[] quotients = new long[count];
    for (int i = 0; i < count; i++) {
      quotients[i] = (values[i] >> twos) * inverse;
    }
    out.begin(Encoding.SCALED);
    out.writeUnsigned(factor);
    children.write(quotients, count, out);
  }

  ScaledStream(PageInput in, int count) {
    super(count);
    factor = in.readUnsigned();
    quotients = in.readLongs(count);
  }

  @Override
  void decodeBlock(int block, long[] into, int at) {
    quotients.decodeBlock(block, into, at);
    for (int i = at, end = at + Blocks.size(block, count); i < end; i++) {
      into[i] *= factor;
    }
  }

  @Override
  public void select(LongMatcher test, long[] bits) {
    if (test instanceof LongMatcher.Range range) {
      long low = Math.floorDiv(range.low(), factor) + (range.low() % factor == 0 ? 0 : 1);
      long high = Math.floorDiv(range.high(), factor);
      quotients.select(
          low <= high
              ? new LongMatcher.Range(low, high, range.negated())
              : new LongMatcher.Range(Long.MIN_VALUE, Long.MAX_VALUE, !range.negated()),
          bits);
    } else {
      super.select(test, bits);
    }
  }

  @Override
  public String describe() {
    return "scaled+" + quotients.describe();
  }
}
