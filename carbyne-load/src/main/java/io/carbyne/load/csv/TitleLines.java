package io.carbyne.load.csv;

import io.carbyne.format.type.Layout;
import io.carbyne.format.type.Schema;
import io.carbyne.format.vector.Batch;
import io.carbyne.format.vector.Vector;
import io.carbyne.load.source.LineWindow;
import io.carbyne.load.source.SourceText;
import io.carbyne.load.value.FolderValues;
import io.carbyne.load.value.ValueFormat;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.IntStream;

/**
 * Checks that the lines above a header are titles. If one of them is really a row, skipping it
 * would lose data.
 */
final class TitleLines {
  private final FileShape shape;
  private final Tokenizer tokenizer;
  private final RowParser parser;
  private final Vector[] row;

  TitleLines(Schema columns, FileShape shape, FolderValues folders, ValueFormat valueFormat) {
    this.shape = shape;
    tokenizer = new Tokenizer(shape.syntax());
    parser =
        new RowParser(
            columns, shape.fields().unterminated(), shape.spaced(), folders, valueFormat, false);
    row = Batch.newColumns(columns).toArray(Vector[]::new);
  }

  /** The first line above the header that reads as a row of the table. */
  OptionalInt firstRow(SourceText text, int headerLine) {
    try (LineWindow window = new LineWindow(text, 0)) {
      window.skipByteOrderMark();
      for (int line = 1; line < headerLine && window.hasLine(); line++, window.skipLine()) {
        if (window.bytes()[window.position()] != shape.syntax().comment()
            && tokenizer.read(window.bytes(), window.position(), window.limit()) >= 0
            && isRow(tokenizer.cells())) {
          return OptionalInt.of(line);
        }
      }
    }
    return OptionalInt.empty();
  }

  private boolean isRow(Cells cells) {
    Arrays.stream(row).forEach(Vector::clear);
    // A trailing delimiter is ignored here, so that a row is not mistaken for a title just because
    // its line ends differently from those below the header.
    if (cells.count() == shape.fields().count() + 1 && cells.endsInDelimiter()) {
      cells.dropLast();
    }
    if (parser.append(cells, row, 0) != null) {
      return false;
    }
    long filled =
        IntStream.range(0, cells.count()).filter(cell -> !cells.text(cell).isBlank()).count();
    List<Vector> values =
        IntStream.range(0, row.length)
            .filter(column -> shape.fields().fieldOfColumn().get(column) != FieldLayout.FROM_FOLDER)
            .mapToObj(column -> row[column])
            .filter(column -> !column.isNull(0))
            .toList();
    // Spreadsheets pad a title with delimiters. Such a line would parse as a row, because a text
    // column accepts anything.
    boolean paddedTitle =
        filled == 1
            && cells.count() > 1
            && values.stream()
                .allMatch(
                    column -> column.type().layout() == Layout.BYTES || column.type().isNested());
    return filled > 0 && !values.isEmpty() && !paddedTitle;
  }
}
