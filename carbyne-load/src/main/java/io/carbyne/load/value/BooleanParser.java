package io.carbyne.load.value;

import io.carbyne.format.vector.LongVector;
import io.carbyne.format.vector.Vector;
import io.carbyne.load.text.Ascii;
import org.jspecify.annotations.Nullable;

/** Parses the same words for true and false that Spark's cast accepts. */
final class BooleanParser implements ValueParser {
  private static final String[] TRUE = {"true", "t", "yes", "y"};
  private static final String[] FALSE = {"false", "f", "no", "n"};

  @Override
  public @Nullable String append(byte[] bytes, int from, int to, Vector into) {
    boolean isTrue = isAny('1', TRUE, bytes, from, to);
    if (!isTrue && !isAny('0', FALSE, bytes, from, to)) {
      return "is not a boolean. Use true, t, yes, y or 1, and false, f, no, n or 0.";
    }
    ((LongVector) into).append(isTrue ? 1 : 0);
    return null;
  }

  private static boolean isAny(char digit, String[] words, byte[] bytes, int from, int to) {
    for (String word : words) {
      if (Ascii.equalsIgnoreCase(word, bytes, from, to)) {
        return true;
      }
    }
    return to - from == 1 && bytes[from] == digit;
  }
}
