package io.carbyne.load.csv;

import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import io.carbyne.format.type.Schema;
import io.carbyne.load.source.LineWindow;
import io.carbyne.load.source.SourceFile;
import io.carbyne.load.source.SourceText;
import io.carbyne.load.value.FolderValues;
import java.io.Serializable;
import java.util.List;

/**
 * What a file's first lines, or the options, say about its records.
 *
 * @param dataOffset where the header ends in the text
 * @param linesAbove the number of lines before that offset
 * @param titleLines how many of those lines are neither the header nor comments
 * @param spaced whether each delimiter is followed by a space that does not belong to the value
 */
record FileShape(
    CsvDialect syntax,
    FieldLayout fields,
    long dataOffset,
    int linesAbove,
    int titleLines,
    boolean spaced)
    implements Serializable {

  /** The shape of a file with no header. */
  static FileShape headerless(SourceFile file, Schema columns, CsvOptions options) {
    try (LineWindow window = new LineWindow(new SourceText(file, options.encoding()), 0)) {
      window.skipByteOrderMark();
      RowSample rows = RowSample.read(window, headerlessSyntax(columns, options));
      return headerless(columns, options, file.folders(), rows);
    }
  }

  static FileShape headerless(
      Schema columns, CsvOptions options, FolderValues folders, RowSample rows) {
    CsvDialect syntax = headerlessSyntax(columns, options);
    List<String> names = options.fileHeader();
    if (names.isEmpty()) {
      return new FileShape(syntax, FieldLayout.positional(columns, folders, rows), 0, 0, 0, false);
    }
    HeaderMatch match = HeaderMatch.of(names, columns, folders);
    if (!match.isComplete() || !match.repeated().isEmpty()) {
      throw new CarbyneException(
          ErrorCode.INVALID_ARGUMENT,
          "FILEHEADER %s. Name each of the table's columns once.".formatted(match.flaw()));
    }
    FieldLayout fields =
        FieldLayout.named(names, match.fieldOfColumn(), rows, options.ignoredFields());
    return new FileShape(syntax, fields, 0, 0, 0, false);
  }

  private static CsvDialect headerlessSyntax(Schema columns, CsvOptions options) {
    int fields =
        options.fileHeader().isEmpty() ? columns.fields().size() : options.fileHeader().size();
    return options.syntaxFor(fields, options.syntaxes().get(0));
  }
}
