package io.carbyne.load.text;

/** Recognizes spaces, signs and digits in ASCII bytes. */
public final class Ascii {
  private Ascii() {}

  public static boolean isDigit(byte value) {
    return value >= '0' && value <= '9';
  }

  static boolean isSpace(byte value) {
    return value == ' ' || value == '\t';
  }

  public static int skipSpaces(byte[] bytes, int from, int to) {
    int at = from;
    while (at < to && isSpace(bytes[at])) {
      at++;
    }
    return at;
  }

  /** Returns where the bytes end once trailing spaces and tabs are removed. */
  public static int trimEnd(byte[] bytes, int from, int to) {
    int end = to;
    while (end > from && isSpace(bytes[end - 1])) {
      end--;
    }
    return end;
  }

  public static int skipDigits(byte[] bytes, int from, int to) {
    int at = from;
    while (at < to && isDigit(bytes[at])) {
      at++;
    }
    return at;
  }

  public static int skipSign(byte[] bytes, int at) {
    return bytes[at] == '-' || bytes[at] == '+' ? at + 1 : at;
  }

  /** Whether the bytes equal a word, ignoring case. The word must be given in lower case. */
  public static boolean equalsIgnoreCase(String word, byte[] bytes, int from, int to) {
    if (to - from != word.length()) {
      return false;
    }
    for (int i = 0; i < word.length(); i++) {
      if ((bytes[from + i] | ('a' - 'A')) != word.charAt(i)) {
        return false;
      }
    }
    return true;
  }
}
