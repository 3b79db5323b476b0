package io.carbyne.format.encoding;

import java.util.Arrays;

/** A condition on the byte strings that a stream holds. */
@FunctionalInterface
public interface BytesMatcher {
  boolean test(byte[] data, int start, int end);

  /** Equality with one value, which some encodings can test without decoding. */
  final class Equal implements BytesMatcher {
    private final byte[] value;

    public Equal(byte[] value) {
      this.value = value;
    }

    byte[] value() {
      return value;
    }

    @Override
    public boolean test(byte[] data, int start, int end) {
      return Arrays.equals(data, start, end, value, 0, value.length);
    }
  }
}
