package io.carbyne.index.lookup;

import io.carbyne.api.index.Condition;
import io.carbyne.api.index.Key;
import java.util.Arrays;

/**
 * The stored keys from {@code low} to before {@code high}.
 *
 * @param exact whether the bounds are short enough that truncated keys cannot fall on the wrong
 *     side of them
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record KeyRange(byte[] low, byte[] high, boolean exact) {
  private static final byte[] ABOVE_ALL = new byte[LookupProvider.KEY_BYTES + 1];

  static {
    Arrays.fill(ABOVE_ALL, (byte) 0xFF);
  }

  static KeyRange of(Key key) {
    byte[] cut = truncate(key);
    return new KeyRange(cut, next(cut), isUntruncated(cut));
  }

  static KeyRange of(Condition.Range range) {
    Key lowKey = range.low();
    Key highKey = range.high();
    byte[] low = lowKey == null ? new byte[0] : truncate(lowKey);
    byte[] high = highKey == null ? ABOVE_ALL : truncate(highKey);
    return new KeyRange(
        lowKey == null || range.includesLow() || !isUntruncated(low) ? low : next(low),
        range.includesHigh() || !isUntruncated(high) ? next(high) : high,
        isUntruncated(low) && (highKey == null || isUntruncated(high)));
  }

  static byte[] truncate(Key key) {
    byte[] bytes = key.toBytes();
    return isUntruncated(bytes) ? bytes : Arrays.copyOf(bytes, LookupProvider.KEY_BYTES);
  }

  private static boolean isUntruncated(byte[] key) {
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
