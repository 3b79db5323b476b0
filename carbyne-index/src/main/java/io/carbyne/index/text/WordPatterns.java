package io.carbyne.index.text;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.lucene.util.automaton.Automaton;
import org.apache.lucene.util.automaton.Operations;

/** Fits a query's patterns to the words that text is split into. */
final class WordPatterns {
  private static final Pattern WILDCARDS = Pattern.compile("[*?]+");
  private static final Pattern ESCAPE = Pattern.compile("\\\\(.)", Pattern.DOTALL);
  private static final Pattern STARS = Pattern.compile("\\*+");

  /** Accepts any text that has no separator. */
  private static final Automaton ONE_WORD = oneWord();

  private WordPatterns() {}

  /**
   * A pattern with wildcards and escapes as one pattern for each word: {@code java.lang.Null*} is
   * {@code java}, {@code lang} and {@code Null*}. Empty if it has only punctuation to look for.
   */
  static List<String> split(String escaped) {
    String pattern =
        ESCAPE
            .matcher(escaped)
            .replaceAll(escape -> WILDCARDS.matcher(escape.group(1)).matches() ? " " : "$1");
    if (STARS.matcher(pattern).matches()) {
      return List.of("*");
    }
    List<Words.Span> spans = new ArrayList<>(Words.spansIn(pattern));
    WILDCARDS
        .matcher(pattern)
        .results()
        .forEach(wildcards -> spans.add(new Words.Span(wildcards.start(), wildcards.end())));
    spans.sort(Comparator.comparingInt(Words.Span::start));
    List<String> words = new ArrayList<>();
    int end = -1;
    for (Words.Span span : spans) {
      boolean continues = span.start() == end && continuesWord(pattern, end);
      String before = continues ? words.remove(words.size() - 1) : "";
      words.add(before + pattern.substring(span.start(), span.end()));
      end = span.end();
    }
    // A lone star at either end is dropped, since the remaining words may match anywhere in the
    // text anyway.
    while (!words.isEmpty() && STARS.matcher(words.get(0)).matches()) {
      words.remove(0);
    }
    while (!words.isEmpty() && STARS.matcher(words.get(words.size() - 1)).matches()) {
      words.remove(words.size() - 1);
    }
    return words;
  }

  /** A wildcard belongs to the word that it touches, unless that word is always one character. */
  private static boolean continuesWord(String pattern, int place) {
    int before = pattern.codePointBefore(place);
    int after = pattern.codePointAt(place);
    return (isWildcard(before) && !Words.standsAlone(after))
        || (isWildcard(after) && !Words.standsAlone(before));
  }

  private static boolean isWildcard(int character) {
    return character == '*' || character == '?';
  }

  static boolean hasWildcard(String word) {
    return word.chars().anyMatch(WordPatterns::isWildcard);
  }

  /** False for a regular expression that needs punctuation or a space, which no word has. */
  static boolean canMatchWord(Automaton expression) {
    return !Operations.isEmpty(Operations.intersection(expression, ONE_WORD));
  }

  private static Automaton oneWord() {
    Automaton word = new Automaton();
    int state = word.createState();
    word.setAccept(state, true);
    int from = 0;
    for (int character = 0; character <= Character.MAX_VALUE; character++) {
      if (Words.isSeparator(character)) {
        if (from < character) {
          word.addTransition(state, state, from, character - 1);
        }
        from = character + 1;
      }
    }
    word.addTransition(state, state, from, Character.MAX_CODE_POINT);
    word.finishState();
    return word;
  }
}
