package io.carbyne.core.csv;

import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import java.io.IOException;
import java.nio.charset.Charset;

/** The failures of a file as a whole, which no bad-record action passes over. */
public final class CsvErrors {
  private static final int LONGEST_SHOWN = 100;
  private static final String QUOTE_REMEDY =
      "Close the quote, set ESCAPECHAR if the file escapes its quotes, or set QUOTECHAR to '' if"
          + " it does not quote.";

  private CsvErrors() {}

  static CarbyneException at(ErrorCode code, SourceFile file, long line, String problem) {
    return new CarbyneException(code, "%s, line %s: %s".formatted(file.name(), line, problem));
  }

  /** Text in quotes, cut to a length that suits a message. */
  public static String show(String text) {
    return text.codePointCount(0, text.length()) <= LONGEST_SHOWN
        ? "'" + text + "'"
        : "'" + text.substring(0, text.offsetByCodePoints(0, LONGEST_SHOWN)) + "...'";
  }

  public static CarbyneException unreadable(SourceFile file, IOException cause) {
    String remedy = file.compressed() ? " Check that it is whole, and not damaged." : "";
    return new CarbyneException(
        ErrorCode.STORAGE_FAILURE,
        "%s cannot be read: %s.%s".formatted(file.name(), cause, remedy),
        cause);
  }

  static CarbyneException shrunk(SourceFile file) {
    return new CarbyneException(
        ErrorCode.STORAGE_FAILURE,
        "%s ends before the %s bytes that it had when the load began. Load it once it is complete."
            .formatted(file.name(), file.length()));
  }

  static CarbyneException grown(SourceFile file) {
    return new CarbyneException(
        ErrorCode.STORAGE_FAILURE,
        "%s has grown past the %s bytes that it had when the load began. Load it once it is complete."
            .formatted(file.name(), file.length()));
  }

  static CarbyneException joinedLines(SourceFile file, long first, long last, String reason) {
    return new CarbyneException(
        ErrorCode.BAD_RECORD,
        ("%s, lines %s to %s: A quote or an escape character joins these lines into one bad record,"
                + " which may hide good rows. %s Mend the lines or, if no value has a line break, set"
                + " MULTILINE to 'false'.")
            .formatted(file.name(), first, last, reason));
  }

  public static CarbyneException tooManyParts(SourceFile file, long line) {
    return at(
        ErrorCode.LIMIT_EXCEEDED,
        file,
        line,
        ("The record's arrays and maps need more memory than the limit of %s MB. Spread the values"
                + " over more rows or, in CSV, check the COMPLEX_DELIMITER options.")
            .formatted(Limits.PARTS_MEGABYTES));
  }

  static CarbyneException wrongEncoding(SourceFile file, long line, Charset encoding) {
    return at(
        ErrorCode.BAD_RECORD,
        file,
        line,
        ("The bytes are not %s text. Set ENCODING to the file's encoding, such as 'GB18030',"
                + " 'windows-1252' or 'UTF-16'.")
            .formatted(encoding));
  }

  static CarbyneException recordTooLong(SourceFile file, long line) {
    return at(
        ErrorCode.LIMIT_EXCEEDED,
        file,
        line,
        "The record is longer than the limit of %s MB. Check its quotes and line breaks."
            .formatted(Limits.RECORD_MEGABYTES));
  }

  static CarbyneException tooManyFields(SourceFile file, long line) {
    return at(
        ErrorCode.LIMIT_EXCEEDED,
        file,
        line,
        "The record has more fields than the limit of %s. Check DELIMITER."
            .formatted(Limits.FIELDS));
  }

  static CarbyneException quoteTooLong(SourceFile file, long line) {
    return at(
        ErrorCode.LIMIT_EXCEEDED,
        file,
        line,
        "A quote opens here and is not closed within the limit of %s MB for a record. %s"
            .formatted(Limits.RECORD_MEGABYTES, QUOTE_REMEDY));
  }

  static CarbyneException quoteNeverClosed(SourceFile file, long line) {
    return at(
        ErrorCode.BAD_RECORD,
        file,
        line,
        "A quote opens here and is never closed. " + QUOTE_REMEDY);
  }

  static CarbyneException runawayQuote(SourceFile file, long line, long nextQuoteLine) {
    return at(
        ErrorCode.BAD_RECORD,
        file,
        line,
        "A quote opens here and is not closed: the next one, on line %s, does not end a field. %s"
            .formatted(nextQuoteLine, QUOTE_REMEDY));
  }

  static CarbyneException endsInEscape(SourceFile file, long line) {
    return at(
        ErrorCode.BAD_RECORD,
        file,
        line,
        "The file's last line ends with the escape character. Double it, or leave ESCAPECHAR out.");
  }
}
