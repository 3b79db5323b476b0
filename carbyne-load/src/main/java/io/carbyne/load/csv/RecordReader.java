package io.carbyne.load.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.carbyne.load.source.LineWindow;
import io.carbyne.load.source.SourceErrors;
import io.carbyne.load.source.SourceFile;
import io.carbyne.load.text.LineBreaks;
import io.carbyne.load.text.Utf8;

/** Steps through the records that start in a range, skipping comments and blank lines. */
final class RecordReader implements AutoCloseable {
  /**
   * Stands for the number of a range's first line when the lines before it have not been counted.
   */
  static final long UNKNOWN_LINE = -1;

  private final LineRange range;
  private final LineStart start;
  private final FileShape shape;
  private final Tokenizer tokenizer;
  private final LineWindow window;
  private boolean started;
  private long firstLineOffset;
  private long firstLine;
  private long linesRead;
  private long linesBeforeRecord;
  private int recordBytes;
  private long skippedLines;

  RecordReader(LineRange range, LineStart start, long firstLine, FileShape shape) {
    this.range = range;
    this.start = start;
    this.firstLine = firstLine;
    this.shape = shape;
    skippedLines = range.first() ? shape.titleLines() : 0;
    tokenizer = new Tokenizer(shape.syntax());
    window = range.open();
  }

  SourceFile file() {
    return range.text().file();
  }

  Cells cells() {
    return tokenizer.cells();
  }

  int recordBytes() {
    return recordBytes;
  }

  /** The number of line breaks inside the current record. */
  int innerBreaks() {
    return tokenizer.innerBreaks();
  }

  long skippedLines() {
    return skippedLines;
  }

  /** The line on which the record starts. The first call may have to read the file up to here. */
  long line() {
    if (firstLine == UNKNOWN_LINE) {
      firstLine = range.text().lineAt(firstLineOffset);
    }
    return firstLine + linesBeforeRecord;
  }

  boolean next() {
    if (!started) {
      started = true;
      seekFirstRecord();
    }
    while (range.holds(window)) {
      if (window.bytes()[window.position()] == shape.syntax().comment()) {
        window.skipLine();
        linesRead++;
        continue;
      }
      readRecord();
      // In a file of one field, a line of spaces may be a value.
      boolean empty = cells().allEmpty() || (shape.fields().count() > 1 && cells().onlySpaces());
      if (!empty || !shape.syntax().skipsEmptyLines()) {
        return true;
      }
      skippedLines++;
    }
    return false;
  }

  /** Skips the rest of a record that began in an earlier range. */
  private void seekFirstRecord() {
    range.seek(window);
    firstLineOffset = window.offset();
    if (start == LineStart.NEW_RECORD) {
      return;
    }
    QuoteTracker tracker = new QuoteTracker(shape.syntax());
    for (LineStart now = start; now != LineStart.NEW_RECORD && range.holds(window); linesRead++) {
      int from = window.position();
      window.skipLine();
      now = tracker.advance(now, window.bytes(), from, window.position());
    }
  }

  private void readRecord() {
    linesBeforeRecord = linesRead;
    int end;
    while ((end = tokenizer.read(window.bytes(), window.position(), window.limit())) < 0) {
      extendOrFail(end);
    }
    int from = window.position();
    int invalid = Utf8.firstInvalid(window.bytes(), from, end);
    if (invalid < end) {
      long line = line() + LineBreaks.count(window.bytes(), from, invalid);
      throw SourceErrors.wrongEncoding(file(), line, UTF_8);
    }
    recordBytes = end - from;
    linesRead += tokenizer.innerBreaks() + 1;
    window.moveTo(end);
  }

  private void extendOrFail(int outcome) {
    switch (outcome) {
      case Tokenizer.OPEN_QUOTE -> {
        if (window.isFull()) {
          throw CsvErrors.quoteTooLong(file(), quoteLine());
        } else if (!window.extend()) {
          throw CsvErrors.quoteNeverClosed(file(), quoteLine());
        }
      }
      case Tokenizer.OPEN_ESCAPE -> {
        if (!window.extend()) {
          throw CsvErrors.endsInEscape(file(), line() + tokenizer.innerBreaks() - 1);
        }
      }
      case Tokenizer.RUNAWAY_QUOTE ->
          throw CsvErrors.runawayQuote(file(), quoteLine(), line() + tokenizer.innerBreaks());
      default -> throw CsvErrors.tooManyFields(file(), line());
    }
  }

  private long quoteLine() {
    return line() + tokenizer.breaksBeforeQuote();
  }

  @Override
  public void close() {
    window.close();
  }
}
