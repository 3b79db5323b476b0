package io.carbyne.load.text;

/** Shows a user's text in an error message. */
public final class Excerpt {
  private static final int MAX_CHARACTERS = 100;

  private Excerpt() {}

  /** Text in quotes, cut to a length that suits a message. */
  public static String quoted(String text) {
    return text.codePointCount(0, text.length()) <= MAX_CHARACTERS
        ? "'" + text + "'"
        : "'" + text.substring(0, text.offsetByCodePoints(0, MAX_CHARACTERS)) + "...'";
  }
}
