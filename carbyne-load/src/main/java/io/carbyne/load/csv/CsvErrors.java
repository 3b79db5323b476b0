package io.carbyne.load.csv;

import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import io.carbyne.load.source.SourceErrors;
import io.carbyne.load.source.SourceFile;
import io.carbyne.load.text.Limits;

/** The errors in CSV syntax that fail a load, whatever its bad-record action is. */
final class CsvErrors {
  private static final String QUOTE_REMEDY =
      "Close the quote, set ESCAPECHAR if the file escapes its quotes, or set QUOTECHAR to '' if"
          + " it does not quote.";

  private CsvErrors() {}

  static CarbyneException joinedLines(SourceFile file, long first, long last, String reason) {
    return new CarbyneException(
        ErrorCode.BAD_RECORD,
        ("%s, lines %s to %s: A quote or an escape character joins these lines into one bad record,"
                + " which may hide good rows. %s Mend the lines or, if no value has a line break, set"
                + " MULTILINE to 'false'.")
            .formatted(file.name(), first, last, reason));
  }

  static CarbyneException tooManyFields(SourceFile file, long line) {
    return SourceErrors.at(
        ErrorCode.LIMIT_EXCEEDED,
        file,
        line,
        "The record has more fields than the limit of %s. Check DELIMITER."
            .formatted(Limits.FIELDS));
  }

  static CarbyneException quoteTooLong(SourceFile file, long line) {
    return SourceErrors.at(
        ErrorCode.LIMIT_EXCEEDED,
        file,
        line,
        "A quote opens here and is not closed within the limit of %s MB for a record. %s"
            .formatted(Limits.RECORD_MEGABYTES, QUOTE_REMEDY));
  }

  static CarbyneException quoteNeverClosed(SourceFile file, long line) {
    return SourceErrors.at(
        ErrorCode.BAD_RECORD,
        file,
        line,
        "A quote opens here and is never closed. " + QUOTE_REMEDY);
  }

  static CarbyneException runawayQuote(SourceFile file, long line, long nextQuoteLine) {
    return SourceErrors.at(
        ErrorCode.BAD_RECORD,
        file,
        line,
        "A quote opens here and is not closed: the next one, on line %s, does not end a field. %s"
            .formatted(nextQuoteLine, QUOTE_REMEDY));
  }

  static CarbyneException endsInEscape(SourceFile file, long line) {
    return SourceErrors.at(
        ErrorCode.BAD_RECORD,
        file,
        line,
        "The file's last line ends with the escape character. Double it, or leave ESCAPECHAR out.");
  }
}
