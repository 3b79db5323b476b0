package io.carbyne.format;

import org.jspecify.annotations.Nullable;

/** A failure whose message names the thing, the cause and the remedy. */
public class CarbyneException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final ErrorCode code;

  public CarbyneException(ErrorCode code, String message) {
    this(code, message, null);
  }

  public CarbyneException(ErrorCode code, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.code = code;
  }

  /** Creates the error for input that the user must correct. */
  @SuppressWarnings("AnnotateFormatMethod") // The annotation is not worth a dependency.
  public static CarbyneException invalid(String format, @Nullable Object... arguments) {
    return new CarbyneException(ErrorCode.INVALID_ARGUMENT, format.formatted(arguments));
  }

  @SuppressWarnings("AnnotateFormatMethod")
  public static CarbyneException pastLimit(String format, Object... arguments) {
    return new CarbyneException(ErrorCode.LIMIT_EXCEEDED, format.formatted(arguments));
  }

  public ErrorCode code() {
    return code;
  }
}
