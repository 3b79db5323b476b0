package io.carbyne.format.encoding;

import static io.carbyne.format.kernel.Kernels.BLOCK;

import io.carbyne.format.vector.FlatBytesVector;
import java.util.Arrays;
import java.util.Objects;

/**
 * Stores strings that consist of a common prefix (the stem) and then digits, such as phone and
 * account numbers, as integers. The stored lengths preserve leading zeros, and show which strings
 * are empty.
 */
final class DigitsStream extends BytesStream {
  private static final int MAX_DIGITS = 2 * Long.BYTES;
  private static final int MAX_STEM = 64;
  private static final long EIGHT_DIGITS = 100_000_000;

  private final byte[] stem;
  private final LongStream lengths;
  private final LongStream numbers;

  /**
   * Writes the values if each is empty or is a common stem followed by digits. Otherwise writes
   * nothing and returns false.
   */
  static boolean tryWrite(FlatBytesVector values, PageOutput out) {
    int first = 0;
    while (first < values.size() - 1 && isBlank(values, first)) {
      first++;
    }
    byte[] data = values.data();
    int stemStart = values.start(first);
    int stemEnd = values.end(first);
    while (stemEnd > stemStart && isDigit(data[stemEnd - 1])) {
      stemEnd--;
    }
    // If there are too many digits for a long, the first ones become part of the stem.
    stemEnd = Math.max(stemEnd, values.end(first) - MAX_DIGITS);
    if (stemEnd - stemStart > MAX_STEM || stemEnd == values.end(first) || values.isNull(first)) {
      return false;
    }
    byte[] stem = Arrays.copyOfRange(data, stemStart, stemEnd);
    long[] lengths = new long[values.size()];
    long[] numbers = new long[values.size()];
    // An empty value repeats its neighbour's number, so that it does not widen the packing.
    long number = parse(stem, data, stemStart, values.end(first));
    for (int row = 0; row < numbers.length; row++) {
      if (!isBlank(values, row)) {
        lengths[row] = values.length(row);
        number = parse(stem, data, values.start(row), values.end(row));
      }
      if (number < 0) {
        return false;
      }
      numbers[row] = number;
    }
    out.begin(Encoding.DIGITS);
    out.writeUnsigned(stem.length);
    out.writeBytes(stem, 0, stem.length);
    LongEncoder.ADAPTIVE.write(lengths, lengths.length, out);
    LongEncoder.ADAPTIVE.write(numbers, numbers.length, out);
    return true;
  }

  private static boolean isBlank(FlatBytesVector values, int row) {
    return values.isNull(row) || values.length(row) == 0;
  }

  private static boolean isDigit(byte value) {
    return value >= '0' && value <= '9';
  }

  /** The number after the stem, or -1 if the value has another shape. */
  private static long parse(byte[] stem, byte[] data, int start, int end) {
    int at = start + stem.length;
    if (at > end
        || end - at > MAX_DIGITS
        || !Arrays.equals(data, start, at, stem, 0, stem.length)) {
      return -1;
    }
    long number = 0;
    for (; at < end; at++) {
      if (!isDigit(data[at])) {
        return -1;
      }
      number = number * 10 + (data[at] - '0');
    }
    return number;
  }

  DigitsStream(PageInput in, int count) {
    super(count);
    int length = in.readCount(MAX_STEM);
    int at = in.skip(length);
    stem = Arrays.copyOfRange(in.bytes(), at, at + length);
    lengths = in.readLongs(count);
    numbers = in.readLongs(count);
  }

  @Override
  public void read(int[] positions, int size, FlatBytesVector into) {
    for (int i = 0; i < size; ) {
      int block = positions[i] / BLOCK;
      int end = Blocks.lowerBound(positions, i, Math.min(size, i + BLOCK), (block + 1) * BLOCK);
      long[] sizes = lengths.block(block);
      long[] values = numbers.block(block);
      for (int at = into.byteCount(); i < end; i++) {
        int place = positions[i] % BLOCK;
        if (sizes[place] != 0) {
          int digits = (int) Objects.checkIndex(sizes[place] - stem.length, MAX_DIGITS + 1L);
          byte[] out = into.reserveBytes(stem.length + digits);
          if (stem.length > 0) {
            System.arraycopy(stem, 0, out, at, stem.length);
          }
          writeDigits(values[place], digits, out, at + stem.length);
          at += stem.length + digits;
        }
        into.endRow(at);
      }
    }
  }

  /** Writes a number's digits eight bytes at a time, so it may overwrite the vector's slack. */
  private static void writeDigits(long number, int digits, byte[] out, int at) {
    if (digits > Long.BYTES) {
      long high = number / EIGHT_DIGITS;
      SymbolTable.WORDS.set(out, at, eightDigits(high) >>> ((MAX_DIGITS - digits) * Byte.SIZE));
      SymbolTable.WORDS.set(
          out, at + digits - Long.BYTES, eightDigits(number - high * EIGHT_DIGITS));
    } else {
      SymbolTable.WORDS.set(out, at, eightDigits(number) >>> ((Long.BYTES - digits) * Byte.SIZE));
    }
  }

  /**
   * Converts a number to eight ASCII digits, with the first digit in the lowest byte. It splits the
   * digits into fours, twos and ones, in all lanes of the word at once.
   */
  private static long eightDigits(long number) {
    long fours = number / 10_000;
    long lanes = fours | (number - fours * 10_000) << 32;
    long twos = ((lanes * 10_486) >>> 20) & 0x0000007F_0000007FL;
    lanes = twos | (lanes - twos * 100) << 16;
    long ones = ((lanes * 103) >>> 10) & 0x000F_000F_000F_000FL;
    return ones | (lanes - ones * 10) << 8 | 0x30303030_30303030L;
  }

  @Override
  public void select(BytesMatcher test, long[] bits) {
    if (test instanceof BytesMatcher.Equal equal) {
      byte[] value = equal.value();
      lengths.select(new LongMatcher.Range(value.length, value.length, false), bits);
      if (value.length > 0) {
        // No stored number is negative, so a value of another shape selects nothing.
        long number = parse(stem, value, 0, value.length);
        numbers.select(new LongMatcher.Range(number, number, false), bits);
      }
    } else {
      super.select(test, bits);
    }
  }

  @Override
  public String describe() {
    return "digits+" + numbers.describe();
  }
}
