package io.carbyne.format.encoding;

import static io.carbyne.format.kernel.Kernels.BLOCK;

import io.carbyne.format.type.WideDecimals;
import io.carbyne.format.vector.FlatBytesVector;

/**
 * Stores wide decimals as two streams of longs, for the high and the low halves. The low half's
 * sign extension is subtracted from the high half, so the high halves are all zero, and take no
 * space, when the values fit a long.
 */
final class WideStream extends BytesStream {
  private final LongStream highs;
  private final LongStream lows;

  static void write(FlatBytesVector values, PageOutput out) {
    long[] highs = new long[values.size()];
    long[] lows = new long[values.size()];
    for (int row = 0; row < values.size(); row++) {
      if (!values.isNull(row)) {
        lows[row] = WideDecimals.low(values.data(), values.start(row));
        highs[row] = WideDecimals.high(values.data(), values.start(row)) - (lows[row] >> 63);
      } else if (row > 0) {
        lows[row] = lows[row - 1];
        highs[row] = highs[row - 1];
      }
    }
    out.begin(Encoding.WIDE);
    LongEncoder.ADAPTIVE.write(highs, highs.length, out);
    LongEncoder.ADAPTIVE.write(lows, lows.length, out);
  }

  WideStream(PageInput in, int count) {
    super(count);
    highs = in.readLongs(count);
    lows = in.readLongs(count);
  }

  @Override
  public void read(int[] positions, int size, FlatBytesVector into) {
    byte[] data = into.reserveBytes(Math.multiplyExact(size, WideDecimals.BYTES));
    for (int i = 0; i < size; i++) {
      long low = lows.block(positions[i] / BLOCK)[positions[i] % BLOCK];
      long high = highs.block(positions[i] / BLOCK)[positions[i] % BLOCK] + (low >> 63);
      WideDecimals.write(high, low, data, into.byteCount());
      into.endRow(into.byteCount() + WideDecimals.BYTES);
    }
  }

  @Override
  public String describe() {
    return "wide+" + lows.describe();
  }
}
