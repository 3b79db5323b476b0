package io.carbyne.load.csv;

import io.carbyne.load.text.ByteFinder;
import io.carbyne.load.text.LineBreaks;

/**
 * Finds out whether records continue past line breaks. It visits only quotes, escapes and comment
 * marks, so it is faster than {@link Tokenizer}, with which it must agree on every input.
 */
final class QuoteTracker {
  private final CsvDialect syntax;
  private final ByteFinder marks;

  /** The dialect must be one that {@linkplain CsvDialect#joinsLines joins lines}. */
  QuoteTracker(CsvDialect syntax) {
    this.syntax = syntax;
    marks = new ByteFinder(syntax.quote(), syntax.escape(), syntax.comment());
  }

  /** Whether these lines hold a quote, an escape character or a comment mark. */
  boolean hasMarks(byte[] bytes, int from, int to) {
    return marks.next(bytes, from, to) < to;
  }

  /** Returns the state at the start of the line at {@code to}, given the state at {@code from}. */
  LineStart advance(LineStart start, byte[] bytes, int from, int to) {
    boolean quoted = start == LineStart.IN_QUOTES;
    boolean atRecordStart = start == LineStart.NEW_RECORD;
    int at = from;
    while (at < to) {
      int mark = marks.next(bytes, at, to);
      if (mark == to) {
        return quoted ? LineStart.IN_QUOTES : LineStart.NEW_RECORD;
      }
      boolean startsRecord =
          !quoted && (mark == at ? atRecordStart : LineBreaks.is(bytes[mark - 1]));
      int next = mark + 1;
      atRecordStart = false;
      if (bytes[mark] == syntax.escape()) {
        next += syntax.escapedLength(bytes, next, to);
      } else if (bytes[mark] == syntax.comment()) {
        atRecordStart = startsRecord;
        next = startsRecord ? LineBreaks.nextLine(bytes, mark) : next;
      } else if (!quoted) {
        quoted = startsRecord || syntax.delimiter().ends(bytes, at, mark);
      } else if (bytes[next] == syntax.quote()) {
        next++;
      } else {
        quoted = false;
      }
      at = next;
    }
    if (quoted) {
      return LineStart.IN_QUOTES;
    }
    return atRecordStart ? LineStart.NEW_RECORD : LineStart.IN_FIELD;
  }
}
