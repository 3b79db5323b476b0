package io.carbyne.format.encoding;

import java.util.Objects;

/**
 * Stores a few values as variable-length differences. Bit packing would pad so few values to 128
 * bytes.
 */
final class VarintStream extends LongStream {
  static final int MAX_COUNT = 64;

  private final long[] values;

  static void write(long[] values, int count, PageOutput out) {
    out.begin(Encoding.VARINT);
    for (int i = 0; i < count; i++) {
      out.writeSigned(i == 0 ? values[0] : values[i] - values[i - 1]);
    }
  }

  VarintStream(PageInput in, int count) {
    super(Objects.checkIndex(count, MAX_COUNT + 1));
    values = new long[count];
    long value = 0;
    for (int i = 0; i < count; i++) {
      value += in.readSigned();
      values[i] = value;
    }
  }

  @Override
  void decodeBlock(int block, long[] into, int at) {
    System.arraycopy(values, 0, into, at, count);
  }

  @Override
  public String describe() {
    return "varint";
  }
}
