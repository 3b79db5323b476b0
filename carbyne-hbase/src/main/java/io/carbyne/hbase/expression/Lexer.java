package io.carbyne.hbase.expression;

import io.carbyne.hbase.TagStoreException;
import java.util.Locale;
import java.util.Set;

/** Splits an expression into tokens, and builds errors that point at a position in it. */
public final class Lexer {
  private static final Set<String> KEYWORDS = Set.of("AND", "OR", "NOT", "IN");
  private static final int CONTEXT_CHARACTERS = 60;

  private final String source;
  private int next;

  enum Kind {
    /** A word or a quoted string. */
    TEXT,
    /** A keyword in capitals, or punctuation. */
    SYMBOL,
    END
  }

  record Token(Kind kind, String text, int start) {}

  Lexer(String source) {
    this.source = source;
  }

  /** Whether the text can be written in an expression without quotes. */
  public static boolean isWord(String text) {
    return !text.isEmpty()
        && text.codePoints().allMatch(Lexer::isInWord)
        && !KEYWORDS.contains(text.toUpperCase(Locale.ROOT));
  }

  public static String quote(String text) {
    return "'" + text.replace("'", "''") + "'";
  }

  private static boolean isInWord(int character) {
    return Character.isLetterOrDigit(character) || "_.:-".indexOf(character) >= 0;
  }

  Token next() {
    while (next < source.length() && Character.isWhitespace(source.charAt(next))) {
      next++;
    }
    int start = next;
    if (start == source.length()) {
      return new Token(Kind.END, "", start);
    }
    int first = source.codePointAt(start);
    if (first == '\'' || first == '"') {
      return quoted((char) first);
    } else if (isInWord(first)) {
      return word();
    } else if (source.startsWith("!=", start) || source.startsWith("<>", start)) {
      next += 2;
      return new Token(Kind.SYMBOL, "!=", start);
    }
    next += Character.charCount(first);
    return new Token(Kind.SYMBOL, Character.toString(first), start);
  }

  private Token word() {
    int start = next;
    while (next < source.length() && isInWord(source.codePointAt(next))) {
      next = source.offsetByCodePoints(next, 1);
    }
    String word = source.substring(start, next);
    return isWord(word)
        ? new Token(Kind.TEXT, word, start)
        : new Token(Kind.SYMBOL, word.toUpperCase(Locale.ROOT), start);
  }

  private Token quoted(char quote) {
    int start = next;
    StringBuilder text = new StringBuilder();
    while (true) {
      int end = source.indexOf(quote, next + 1);
      if (end < 0) {
        throw error(start, "This quote is never closed. Close it, and double a quote inside it.");
      }
      text.append(source, next + 1, end);
      next = end + 1;
      if (next == source.length() || source.charAt(next) != quote) {
        return new Token(Kind.TEXT, text.toString(), start);
      }
      text.append(quote);
    }
  }

  TagStoreException error(int at, String problem) {
    int from = Math.max(0, at - CONTEXT_CHARACTERS);
    int to = Math.min(source.length(), at + CONTEXT_CHARACTERS);
    String before = (from > 0 ? "..." : "") + source.substring(from, at);
    String after = source.substring(at, to) + (to < source.length() ? "..." : "");
    return new TagStoreException(
        "At position %s of the expression: %s\n  %s\n  %s^"
            .formatted(
                source.codePointCount(0, at) + 1,
                problem,
                (before + after).replaceAll("\\p{Cntrl}", " "),
                " ".repeat(before.codePoints().map(Lexer::columns).sum())));
  }

  private static int columns(int character) {
    return Character.isIdeographic(character) ? 2 : 1;
  }
}
