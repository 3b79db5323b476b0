package io.carbyne.format.vector;

import io.carbyne.format.type.Kind;
import io.carbyne.format.type.Type;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Appends text to a char or varchar vector as Spark stores it: spaces past the type's length are
 * dropped, and a char is padded with spaces.
 */
public final class BoundedTextAppender {
  private final int maxCharacters;
  private final boolean padded;
  private final String tooLong;

  public BoundedTextAppender(Type type) {
    maxCharacters = type.precision();
    padded = type.kind() == Kind.CHAR;
    tooLong = "is longer than " + maxCharacters + " characters.";
  }

  /**
   * Appends UTF-8 text, unless it is too long.
   *
   * @return null, or the rest of a sentence that starts with the text and says what is wrong
   */
  public @Nullable String append(byte[] bytes, int from, int to, Vector into) {
    int end = to;
    int padding = 0;
    if (padded || to - from > maxCharacters) {
      int characters = countCharacters(bytes, from, to);
      for (; characters > maxCharacters; characters--) {
        if (bytes[--end] != ' ') {
          return tooLong;
        }
      }
      padding = padded ? maxCharacters - characters : 0;
    }
    FlatBytesVector vector = (FlatBytesVector) into;
    int length = end - from;
    int at = vector.byteCount();
    byte[] data = vector.reserveBytes(length + padding);
    System.arraycopy(bytes, from, data, at, length);
    Arrays.fill(data, at + length, at + length + padding, (byte) ' ');
    vector.endRow(at + length + padding);
    return null;
  }

  private static int countCharacters(byte[] utf8, int from, int to) {
    int count = 0;
    for (int at = from; at < to; at++) {
      boolean continuation = (utf8[at] & 0xC0) == 0x80;
      count += continuation ? 0 : 1;
    }
    return count;
  }
}
