package io.carbyne.load.csv;

import io.carbyne.load.source.LineWindow;
import io.carbyne.load.text.Ascii;
import io.carbyne.load.text.ByteFinder;
import io.carbyne.load.text.Limits;
import io.carbyne.load.text.LineBreaks;

/** Cuts one record into cells. A quote counts only at the start of a field. */
final class Tokenizer {
  /** Returned when the buffered lines end inside quotes. */
  static final int OPEN_QUOTE = -1;

  /** Returned when the buffered lines end with an escaped line break. */
  static final int OPEN_ESCAPE = -2;

  /**
   * Returned when a quoted field spans lines and closes in the middle of a field. Its opening quote
   * has probably swallowed rows.
   */
  static final int RUNAWAY_QUOTE = -3;

  static final int TOO_MANY_FIELDS = -4;

  private final CsvDialect syntax;
  private final int quote;
  private final int escape;
  private final int delimiterStart;
  private final int delimiterLength;
  private final ByteFinder unquotedMarks;
  private final ByteFinder quotedMarks;
  private final Cells cells;
  private int flags;
  private int innerBreaks;
  private int breaksBeforeQuote;

  Tokenizer(CsvDialect syntax) {
    this.syntax = syntax;
    quote = syntax.quote();
    escape = syntax.escape();
    delimiterStart = syntax.delimiter().firstByte();
    delimiterLength = syntax.delimiter().length();
    unquotedMarks = new ByteFinder('\n', '\r', delimiterStart, escape);
    quotedMarks = new ByteFinder('\n', '\r', quote, escape);
    cells = new Cells(syntax);
  }

  /** Returns the cells of the last record. Reading another record overwrites them. */
  Cells cells() {
    return cells;
  }

  /** The number of line breaks inside the last record, as far as it was read. */
  int innerBreaks() {
    return innerBreaks;
  }

  /** How many of the {@link #innerBreaks} come before the last opening quote. */
  int breaksBeforeQuote() {
    return breaksBeforeQuote;
  }

  /**
   * Reads one record from a buffer of complete lines. Returns where the next record starts, or one
   * of the negative constants above.
   */
  int read(byte[] bytes, int from, int limit) {
    cells.reset(bytes);
    innerBreaks = 0;
    int at = from;
    while (cells.count() < Limits.FIELDS) {
      flags = 0;
      int end = bytes[at] == quote ? readQuoted(bytes, at, limit) : readUnquoted(bytes, at, limit);
      if (end < 0) {
        return end;
      } else if (bytes[end] != delimiterStart) {
        return LineBreaks.after(bytes, end);
      }
      at = end + delimiterLength;
    }
    return TOO_MANY_FIELDS;
  }

  /**
   * Reads the record at a window's position, and buffers up to {@code maxBytes} to find its end.
   */
  int readExtending(LineWindow window, int maxBytes) {
    int end;
    do {
      end = read(window.bytes(), window.position(), window.limit());
    } while ((end == OPEN_QUOTE || end == OPEN_ESCAPE)
        && window.limit() - window.position() < maxBytes
        && window.extend());
    return end;
  }

  private int readUnquoted(byte[] bytes, int start, int limit) {
    int end = unquotedMarks.next(bytes, start);
    if (bytes[end] == escape || delimiterLength > 1) {
      end = fieldEnd(bytes, end, limit);
    }
    cells.add(start, end, flags);
    return end;
  }

  private int fieldEnd(byte[] bytes, int from, int limit) {
    int at = from;
    while (at < limit) {
      at = unquotedMarks.next(bytes, at);
      if (bytes[at] == escape) {
        at = afterEscape(bytes, at, limit);
      } else if (bytes[at] != delimiterStart || syntax.delimiter().startsAt(bytes, at, limit)) {
        return at;
      } else {
        at++;
      }
    }
    return OPEN_ESCAPE;
  }

  private int readQuoted(byte[] bytes, int open, int limit) {
    breaksBeforeQuote = innerBreaks;
    int close = closingQuote(bytes, open + 1, limit);
    if (close < 0) {
      return close;
    } else if (bytes[close] != quote) {
      cells.add(open, close, Cells.UNCLOSED);
      return close;
    }
    boolean spansLines = innerBreaks > breaksBeforeQuote;
    int end = fieldEnd(bytes, close + 1, limit);
    if (end < 0) {
      return end;
    } else if (Ascii.skipSpaces(bytes, close + 1, end) == end) {
      cells.add(open + 1, close, flags | Cells.QUOTED);
      return end;
    }
    cells.add(open, end, Cells.TEXT_AFTER_QUOTE);
    return spansLines ? RUNAWAY_QUOTE : end;
  }

  /**
   * Returns the position of the closing quote. If MULTILINE is off, it returns that of an earlier
   * line break instead.
   */
  private int closingQuote(byte[] bytes, int from, int limit) {
    int at = from;
    while (at < limit) {
      at = quotedMarks.next(bytes, at);
      if (bytes[at] == quote) {
        if (bytes[at + 1] != quote) {
          return at;
        }
        flags |= Cells.ESCAPED;
        at += 2;
      } else if (bytes[at] == escape) {
        at = afterEscape(bytes, at, limit);
      } else if (syntax.multiline()) {
        innerBreaks++;
        at = LineBreaks.after(bytes, at);
      } else {
        return at;
      }
    }
    return OPEN_QUOTE;
  }

  private int afterEscape(byte[] bytes, int at, int limit) {
    int length = syntax.escapedLength(bytes, at + 1, limit);
    if (length > 0) {
      flags |= Cells.ESCAPED;
      innerBreaks += LineBreaks.is(bytes[at + 1]) ? 1 : 0;
    }
    return at + 1 + length;
  }
}
