package io.carbyne.format.encoding;

import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Stores floats that were originally decimals as their integer digits, by ALP (Afroozeh, Kuffó and
 * Boncz, 2023). A value that does not decode to exactly the same bits is stored separately as an
 * exception.
 */
final class AlpStream extends LongStream {
  private static final int MAX_EXPONENT = 18;
  private static final int SAMPLE = 64;
  private static final int POSITION_BITS = 16;
  private static final double[] POWERS = powersOfTen(1);
  private static final double[] INVERSE_POWERS = powersOfTen(-1);

  private final Scale scale;
  private final LongStream digits;

  private static double[] powersOfTen(int sign) {
    return IntStream.rangeClosed(0, MAX_EXPONENT)
        .mapToDouble(exponent -> Double.parseDouble("1e" + sign * exponent))
        .toArray();
  }

  /**
   * A value decodes as its digits times 10^factor times 10^-exponent. If {@code single} is set, it
   * is then rounded to a float.
   */
  record Scale(boolean single, int exponent, int factor) {
    /** The scale that stores a sample in the fewest bits, or null if none beats the raw bits. */
    static @Nullable Scale choose(long[] values, int count, boolean single) {
      int size = Math.min(SAMPLE, count);
      int rawBits = single ? Float.SIZE : Double.SIZE;
      Scale best = null;
      int bestBits = size * rawBits * 7 / 8;
      for (int exponent = 0; exponent <= MAX_EXPONENT; exponent++) {
        for (int factor = 0; factor <= exponent; factor++) {
          Scale scale = new Scale(single, exponent, factor);
          long min = Long.MAX_VALUE;
          long max = Long.MIN_VALUE;
          int bits = 0;
          for (int i = 0; i < size && bits < bestBits; i++) {
            long value = values[(int) ((long) i * count / size)];
            long digits = scale.toDigits(value);
            if (scale.toBits(digits) == value) {
              min = Math.min(min, digits);
              max = Math.max(max, digits);
            } else {
              bits += rawBits + POSITION_BITS;
            }
          }
          bits += size * Blocks.width(max - min);
          if (bits < bestBits) {
            best = scale;
            bestBits = bits;
          }
        }
      }
      return best;
    }

    private long toDigits(long bits) {
      double value = single ? Float.intBitsToFloat((int) bits) : Double.longBitsToDouble(bits);
      return (long) Math.rint(value * POWERS[exponent] * INVERSE_POWERS[factor]);
    }

    private long toBits(long digits) {
      double value = (double) digits * POWERS[factor] * INVERSE_POWERS[exponent];
      return single ? Float.floatToRawIntBits((float) value) : Double.doubleToRawLongBits(value);
    }

    void write(long[] values, int count, PageOutput out, LongEncoder children) {
      long[] digits = new long[count];
      PatchedStream.Patches exceptions = new PatchedStream.Patches();
      for (int i = 0; i < count; i++) {
        digits[i] = toDigits(values[i]);
        if (toBits(digits[i]) != values[i]) {
          exceptions.add(i, values[i]);
          digits[i] = i == 0 ? 0 : digits[i - 1];
        }
      }
      exceptions.write(out, children);
      out.begin(Encoding.ALP);
      out.writeUnsigned(single ? 1 : 0);
      out.writeUnsigned(exponent);
      out.writeUnsigned(factor);
      children.write(digits, count, out);
    }
  }

  AlpStream(PageInput in, int count) {
    super(count);
    scale = new Scale(in.readCount(1) == 1, in.readCount(MAX_EXPONENT), in.readCount(MAX_EXPONENT));
    digits = in.readLongs(count);
  }

  @Override
  void decodeBlock(int block, long[] into, int at) {
    digits.decodeBlock(block, into, at);
    for (int i = at, end = at + Blocks.size(block, count); i < end; i++) {
      into[i] = scale.toBits(into[i]);
    }
  }

  @Override
  public String describe() {
    return "alp+" + digits.describe();
  }
}
