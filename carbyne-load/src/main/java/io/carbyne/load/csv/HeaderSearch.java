package io.carbyne.load.csv;

import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import io.carbyne.format.type.Schema;
import io.carbyne.load.source.LineWindow;
import io.carbyne.load.source.SourceErrors;
import io.carbyne.load.source.SourceFile;
import io.carbyne.load.source.SourceText;
import io.carbyne.load.text.Ascii;
import io.carbyne.load.text.ByteFinder;
import io.carbyne.load.text.Limits;
import io.carbyne.load.text.LineBreaks;
import io.carbyne.load.text.Utf8;
import io.carbyne.load.value.FolderValues;
import java.util.List;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * Finds a file's header and its delimiter. The header is the first of the leading lines that names
 * the table's columns.
 */
final class HeaderSearch {
  // A title line may open a quote and never close it. This limit keeps such a line from swallowing
  // the file.
  private static final int MAX_BYTES_JOINED = 1 << 20;

  private final SourceFile file;
  private final Schema columns;
  private final CsvOptions options;
  private final LineWindow window;
  private int line = 1;
  private int titleLines;
  private boolean sawText;
  private int firstUndecodedLine;
  private int nearestLine;
  private HeaderMatch nearest;

  private HeaderSearch(SourceFile file, Schema columns, CsvOptions options, LineWindow window) {
    this.file = file;
    this.columns = columns;
    this.options = options;
    this.window = window;
    nearest = HeaderMatch.of(List.of(), columns, file.folders());
  }

  static FileShape find(SourceFile file, Schema columns, CsvOptions options) {
    try (LineWindow window = new LineWindow(new SourceText(file, options.encoding()), 0)) {
      return new HeaderSearch(file, columns, options, window).search();
    }
  }

  private FileShape search() {
    window.skipByteOrderMark();
    for (; line <= Limits.HEADER_LINES && window.hasLine(); line++, window.skipLine()) {
      if (window.bytes()[window.position()] == options.syntaxes().get(0).comment()) {
        continue;
      }
      inspectLine();
      for (CsvDialect syntax : options.syntaxes()) {
        FileShape shape = tryAsHeader(syntax);
        if (shape != null) {
          requireOnlyTitles(shape);
          return shape;
        }
      }
      titleLines++;
    }
    if (sawText || window.hasLine()) {
      throw noHeader();
    }
    // An empty file needs no header, since it has no rows that could be misread.
    FileShape any = FileShape.headerless(columns, options, FolderValues.NONE, RowSample.NONE);
    return new FileShape(any.syntax(), any.fields(), window.offset(), line - 1, titleLines, false);
  }

  private void requireOnlyTitles(FileShape shape) {
    if (titleLines == 0) {
      return;
    }
    OptionalInt row =
        new TitleLines(columns, shape, file.folders(), options.valueFormat())
            .firstRow(new SourceText(file, options.encoding()), line);
    if (row.isPresent()) {
      String nearMiss =
          nearestLine == 0
              ? ""
              : " If line %s is the header, it %s.".formatted(nearestLine, nearest.flaw());
      throw SourceErrors.at(
          ErrorCode.INVALID_ARGUMENT,
          file,
          row.getAsInt(),
          ("This reads as a row, but the first line that names the table's columns is line %s.%s If"
                  + " the file has no header, set HEADER to 'false'. If this is a title, remove it, or"
                  + " start it with a COMMENTCHAR.")
              .formatted(line, nearMiss));
    }
  }

  private void inspectLine() {
    byte[] bytes = window.bytes();
    int from = window.position();
    int to = LineBreaks.nextLine(bytes, from);
    sawText |= !LineBreaks.is(bytes[Ascii.skipSpaces(bytes, from, to)]);
    // UTF-16 with no byte order mark looks like valid UTF-8 with many zero bytes.
    boolean undecoded =
        Utf8.firstInvalid(bytes, from, to) < to || new ByteFinder(0).next(bytes, from, to) < to;
    if (undecoded && firstUndecodedLine == 0) {
      firstUndecodedLine = line;
    }
  }

  private @Nullable FileShape tryAsHeader(CsvDialect syntax) {
    Tokenizer tokenizer = new Tokenizer(syntax);
    int end = tokenizer.readExtending(window, MAX_BYTES_JOINED);
    if (end == Tokenizer.TOO_MANY_FIELDS) {
      throw CsvErrors.tooManyFields(file, line);
    } else if (end < 0 || tokenizer.cells().allEmpty()) {
      return null;
    }
    List<String> names = tokenizer.cells().texts().stream().map(n -> unquote(n, syntax)).toList();
    HeaderMatch match = HeaderMatch.of(names, columns, file.folders());
    if (!match.isComplete()) {
      if (match.missing().size() < nearest.missing().size()) {
        nearest = match;
        nearestLine = line;
      }
      return null;
    } else if (!match.repeated().isEmpty()) {
      throw flawed(line, match, "Rename the one that should not be loaded.");
    }
    boolean spaced = isSpaced(tokenizer.cells().texts());
    CsvDialect ofRows = options.syntaxFor(names.size(), syntax);
    window.moveTo(end);
    long dataOffset = window.offset();
    RowSample rows = RowSample.read(window, ofRows);
    FieldLayout fields =
        FieldLayout.named(names, match.fieldOfColumn(), rows, options.ignoredFields());
    return new FileShape(
        ofRows, fields, dataOffset, line + tokenizer.innerBreaks(), titleLines, spaced);
  }

  /**
   * Whether a space follows each of the header's delimiters. This is never inferred if the user set
   * DELIMITER.
   */
  private boolean isSpaced(List<String> header) {
    return options.syntaxes().size() > 1
        && header.size() > 1
        && header.get(1).startsWith(" ")
        && header.stream().skip(1).allMatch(name -> name.isEmpty() || name.startsWith(" "));
  }

  /**
   * Removes a name's quotes. The tokenizer leaves them in place if spaces precede the opening
   * quote.
   */
  private static String unquote(String padded, CsvDialect syntax) {
    String name = padded.strip();
    int last = name.length() - 1;
    boolean quoted =
        last > 0 && name.charAt(0) == syntax.quote() && name.charAt(last) == syntax.quote();
    return quoted ? name.substring(1, last) : name;
  }

  private CarbyneException noHeader() {
    if (firstUndecodedLine > 0 && (nearestLine == 0 || firstUndecodedLine == nearestLine)) {
      return SourceErrors.wrongEncoding(file, firstUndecodedLine, options.encoding());
    } else if (nearestLine > 0) {
      return flawed(nearestLine, nearest, "The file must have every column of the table.");
    }
    return new CarbyneException(
        ErrorCode.INVALID_ARGUMENT,
        ("%s has no header within the limit of its first %s lines: each line %s. If it has none,"
                + " set HEADER to 'false' or name its fields in FILEHEADER. If its delimiter is not"
                + " a comma, semicolon, tab or '|', set DELIMITER.")
            .formatted(file.name(), Limits.HEADER_LINES, nearest.flaw()));
  }

  private CarbyneException flawed(int headerLine, HeaderMatch match, String remedy) {
    return SourceErrors.at(
        ErrorCode.INVALID_ARGUMENT,
        file,
        headerLine,
        "The header %s. %s".formatted(match.flaw(), remedy));
  }
}
