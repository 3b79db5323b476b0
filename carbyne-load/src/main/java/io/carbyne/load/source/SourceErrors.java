package io.carbyne.load.source;

import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import io.carbyne.load.text.Limits;
import java.io.IOException;
import java.nio.charset.Charset;

/** The errors in a text file that fail a load, whatever its bad-record action is. */
public final class SourceErrors {
  private SourceErrors() {}

  public static CarbyneException at(ErrorCode code, SourceFile file, long line, String problem) {
    return new CarbyneException(code, "%s, line %s: %s".formatted(file.name(), line, problem));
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

  public static CarbyneException tooManyParts(SourceFile file, long line) {
    return at(
        ErrorCode.LIMIT_EXCEEDED,
        file,
        line,
        ("The record's arrays and maps need more memory than the limit of %s MB. Spread the values"
                + " over more rows or, in CSV, check the COMPLEX_DELIMITER options.")
            .formatted(Limits.PARTS_MEGABYTES));
  }

  public static CarbyneException wrongEncoding(SourceFile file, long line, Charset encoding) {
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
}
