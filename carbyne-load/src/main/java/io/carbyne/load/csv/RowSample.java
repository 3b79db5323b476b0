package io.carbyne.load.csv;

import io.carbyne.load.source.LineWindow;
import java.util.ArrayList;
import java.util.List;

/** How many fields a file's first rows have. */
record RowSample(List<RowSample.Shape> rows) {
  static final RowSample NONE = new RowSample(List.of());

  private static final int MAX_LINES = 100;
  private static final int MAX_BYTES = 128 << 10;

  record Shape(int fields, boolean endsInDelimiter) {}

  /**
   * Samples rows from the window's position on. It stops silently at malformed text, which the load
   * itself will report.
   */
  static RowSample read(LineWindow window, CsvDialect syntax) {
    Tokenizer tokenizer = new Tokenizer(syntax);
    List<Shape> rows = new ArrayList<>();
    long limit = window.offset() + MAX_BYTES;
    for (int line = 0; line < MAX_LINES && window.offset() < limit && window.hasLine(); line++) {
      if (window.bytes()[window.position()] == syntax.comment()) {
        window.skipLine();
        continue;
      }
      int end = tokenizer.readExtending(window, MAX_BYTES);
      if (end < 0) {
        break;
      }
      Cells cells = tokenizer.cells();
      if (!cells.allEmpty() && !cells.onlySpaces()) {
        rows.add(new Shape(cells.count(), cells.endsInDelimiter()));
      }
      window.moveTo(end);
    }
    return new RowSample(rows);
  }

  int size() {
    return rows.size();
  }

  /** Counts the rows with this many fields, of which the last may be empty. */
  int countWith(int fields) {
    return (int) rows.stream().filter(row -> row.fields == fields).count();
  }

  /** Counts the rows with this many fields followed by a trailing delimiter. */
  int countEndingInDelimiter(int fields) {
    return (int)
        rows.stream().filter(row -> row.fields == fields + 1 && row.endsInDelimiter).count();
  }
}
