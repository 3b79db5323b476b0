package io.carbyne.format.storage;

import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import java.io.IOException;

/** The cause of a failed {@link Storage#createIfAbsent} that made no file, and never will. */
public final class NotCreatedException extends IOException {
  private static final long serialVersionUID = 1;

  private NotCreatedException(Exception cause) {
    super(cause);
  }

  /** The failure that a storage throws when it is certain that the file was not created. */
  public static CarbyneException failure(String file, Exception cause, String remedy) {
    return new CarbyneException(
        ErrorCode.STORAGE_FAILURE,
        "Could not create %s: %s. %s".formatted(file, cause, remedy),
        new NotCreatedException(cause));
  }

  /**
   * The failure of a storage that did not try, because it cannot guarantee that only one writer
   * wins.
   */
  public static CarbyneException unsupported(String message) {
    return new CarbyneException(
        ErrorCode.UNSUPPORTED, message, new NotCreatedException(new IOException(message)));
  }

  public static boolean caused(RuntimeException failure) {
    return failure.getCause() instanceof NotCreatedException;
  }
}
