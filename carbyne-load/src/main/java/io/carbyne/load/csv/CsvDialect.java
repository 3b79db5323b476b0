package io.carbyne.load.csv;

import io.carbyne.load.text.ByteFinder;
import io.carbyne.load.text.LineBreaks;
import io.carbyne.load.text.Token;
import io.carbyne.load.value.OptionValues;
import java.io.Serializable;
import java.util.List;

/** The characters that divide a CSV file into records and fields. */
record CsvDialect(
    Token delimiter, int quote, int escape, int comment, boolean multiline, boolean skipsEmptyLines)
    implements Serializable {
  /** A mark that is not in use. No byte equals it. */
  static final int NONE = ByteFinder.NONE;

  private static final List<String> USUAL_DELIMITERS = List.of(",", ";", "\t", "|");

  /** Returns one dialect for each delimiter that the options allow. */
  static List<CsvDialect> candidates(OptionValues values) {
    int quote = values.mark("QUOTECHAR", "\"");
    int typedEscape = values.mark("ESCAPECHAR", "");
    // An escape character equal to the quote means doubled quotes, which are always understood.
    int escape = typedEscape == quote ? NONE : typedEscape;
    int comment = values.mark("COMMENTCHAR", "");
    boolean multiline = values.flag("MULTILINE", true);
    boolean skipsEmptyLines = values.flag("SKIP_EMPTY_LINE", true);
    if (comment != NONE && (comment == quote || comment == escape)) {
      throw values.refuse("COMMENTCHAR", "It must differ from QUOTECHAR and ESCAPECHAR.");
    }
    List<String> delimiters =
        values.has("DELIMITER") ? List.of(values.delimiter("DELIMITER", ",")) : USUAL_DELIMITERS;
    List<CsvDialect> candidates =
        delimiters.stream()
            .filter(
                d ->
                    d.chars()
                        .noneMatch(c -> c != NONE && (c == quote || c == escape || c == comment)))
            .map(
                d ->
                    new CsvDialect(
                        new Token(d), quote, escape, comment, multiline, skipsEmptyLines))
            .toList();
    if (candidates.isEmpty()) {
      throw values.refuse(
          "DELIMITER", "It must differ from QUOTECHAR, ESCAPECHAR and COMMENTCHAR.");
    }
    return candidates;
  }

  /** Whether a record can go on past a line break. */
  boolean joinsLines() {
    return multiline && (quote != NONE || escape != NONE);
  }

  /**
   * Returns how many bytes at {@code at} are escaped by an escape character just before them. If
   * the result is 0, the escape character is ordinary text, as in a Windows path or the null
   * marker.
   */
  int escapedLength(byte[] bytes, int at, int to) {
    byte first = bytes[at];
    if (LineBreaks.is(first)) {
      return multiline ? LineBreaks.after(bytes, at) - at : 0;
    } else if (first == quote || first == escape || first == comment) {
      return 1;
    }
    return delimiter.startsAt(bytes, at, to) ? delimiter.length() : 0;
  }
}
