package io.carbyne.core.csv;

import io.carbyne.format.type.Kind;
import io.carbyne.format.type.Type;
import io.carbyne.format.vector.FlatBytesVector;
import io.carbyne.format.vector.Vector;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Reads char and varchar as Spark stores them: spaces past the length go, and char is padded. */
public final class BoundedTextParser implements ValueParser {
  private final int maxCharacters;
  private final boolean padded;
  private final String tooLong;

  public BoundedTextParser(Type type) {
    maxCharacters = type.precision();
    padded = type.kind() == Kind.CHAR;
    tooLong = "is longer than " + maxCharacters + " characters.";
  }

  @Override
  public @Nullable String append(byte[] bytes, int from, int to, Vector into) {
    int end = to;
    int padding = 0;
    if (padded || to - from > maxCharacters) {
      int characters = Utf8.characters(bytes, from, to);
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
}
