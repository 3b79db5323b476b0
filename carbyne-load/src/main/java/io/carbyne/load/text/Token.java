package io.carbyne.load.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Serializable;

/** Fixed text, such as a delimiter, to look for in UTF-8. */
public final class Token implements Serializable {
  private static final long serialVersionUID = 1;

  private final byte[] utf8;

  public Token(String text) {
    utf8 = text.getBytes(UTF_8);
  }

  public String text() {
    return new String(utf8, UTF_8);
  }

  public int length() {
    return utf8.length;
  }

  public byte firstByte() {
    return utf8[0];
  }

  public boolean is(byte[] bytes, int from, int to) {
    return to - from == utf8.length && startsAt(bytes, from, to);
  }

  public boolean startsAt(byte[] bytes, int at, int to) {
    if (to - at < utf8.length) {
      return false;
    }
    for (int i = 0; i < utf8.length; i++) {
      if (bytes[at + i] != utf8[i]) {
        return false;
      }
    }
    return true;
  }

  /** Returns the position of the token's first occurrence, or {@code to} if there is none. */
  public int find(byte[] bytes, int from, int to) {
    int at = from;
    while (at < to && !startsAt(bytes, at, to)) {
      at++;
    }
    return at;
  }

  /** Whether the bytes end with this token, when occurrences are matched from left to right. */
  public boolean ends(byte[] bytes, int from, int to) {
    if (utf8.length == 1) {
      return to > from && bytes[to - 1] == utf8[0];
    }
    // Comparing only the last bytes would be wrong: "a|||" ends in "||", but its last field is "|".
    int pieceStart = from;
    do {
      pieceStart = find(bytes, pieceStart, to) + utf8.length;
    } while (pieceStart < to);
    return pieceStart == to;
  }
}
