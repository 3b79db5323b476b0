package io.carbyne.load.text;

import java.util.Arrays;

/** Validates UTF-8 without decoding it. */
public final class Utf8 {
  private Utf8() {}

  /**
   * Whether the array is valid UTF-8. This copies the array, to add the slack that a search needs.
   */
  public static boolean isValid(byte[] bytes) {
    return firstInvalid(Arrays.copyOf(bytes, bytes.length + Swar.SLACK), 0, bytes.length)
        == bytes.length;
  }

  /**
   * Returns the position of the first malformed character, or {@code to} if there is none. The
   * array needs {@link Swar#SLACK} spare bytes after {@code to}.
   */
  public static int firstInvalid(byte[] bytes, int from, int to) {
    int at = from;
    while (at < to) {
      long high = Swar.at(bytes, at) & Swar.HIGH_BITS;
      if (high == 0) {
        at += Long.BYTES;
        continue;
      }
      at += Long.numberOfTrailingZeros(high) / Byte.SIZE;
      while (at < to && bytes[at] < 0) {
        int length = sequenceLength(bytes, at);
        if (length == 0 || length > to - at) {
          return at;
        }
        at += length;
      }
    }
    return to;
  }

  /**
   * Returns the length of the character at this position, or 0 if it is malformed. Overlong forms,
   * surrogates and anything past U+10FFFF are malformed.
   */
  private static int sequenceLength(byte[] bytes, int at) {
    int lead = bytes[at] & 0xFF;
    int second = bytes[at + 1] & 0xFF;
    int min = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
    int max = lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF;
    if (lead < 0xC2 || lead > 0xF4 || second < min || second > max) {
      return 0;
    }
    int length = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
    for (int i = 2; i < length; i++) {
      if (!continues(bytes[at + i])) {
        return 0;
      }
    }
    return length;
  }

  private static boolean continues(byte value) {
    return (value & 0xC0) == 0x80;
  }
}
