package io.carbyne.index.lookup;

import io.carbyne.api.index.Condition;
import io.carbyne.api.index.Key;
import java.util.Arrays;

/**
 * The stored keys from {@code low} to before {@code high}.
 *
 * @param exact whether no bound was so long that cutting keys could blur it
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record KeyRange(byte[] low, byte[] high, boolean exact) {
  private static final byte[] ABOVE_ALL = new byte[LookupProvider.KEY_BYTES + 1];

  static {
    Arrays.fill(ABOVE_ALL, (byte) 0xFF);
  }

  static KeyRange of(Key key) {
    byte[] cut = cut(key);
    return new KeyRange(cut, next(cut), isUncut(cut));
  }

  static KeyRange of(Condition.Range range) {
    Key lowKey = range.low();
    Key highKey = range.high();
    byte[] low = lowKey == null ? new byte[0] : cut(lowKey);
    byte[] high = highKey == null ? ABOVE_ALL : cut(highKey);
    return new KeyRange(
        lowKey == null || range.includesLow() || !isUncut(low) ? low : next(low),
        range.includesHigh() || !isUncut(high) ? next(high) : high,
        isUncut(low) && (highKey == null || isUncut(high)));
  }

  static byte[] cut(Key key) {
    byte[] bytes = key.toBytes();
    return isUncut(bytes) ? bytes : Arrays.copyOf(bytes, LookupProvider.KEY_BYTES);
  }

  private static boolean isUncut(byte[] key) {
    return key.length < LookupProvider.KEY_BYTES;
  }

  private static byte[] next(byte[] key) {
    return Arrays.copyOf(key, key.length + 1);
  }

  boolean startsAfter(byte[] key, int length) {
    return Arrays.compareUnsigned(low, 0, low.length, key, 0, length) > 0;
  }

  boolean endsBefore(byte[] key, int length) {
    return Arrays.compareUnsigned(high, 0, high.length, key, 0, length) <= 0;
  }
}
