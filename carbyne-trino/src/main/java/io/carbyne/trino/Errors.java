package io.carbyne.trino;

import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import io.trino.spi.ErrorCodeSupplier;
import io.trino.spi.ErrorType;
import io.trino.spi.StandardErrorCode;
import io.trino.spi.TrinoException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Converts Carbyne's exceptions to Trino's. Trino would otherwise report each as an internal error.
 */
final class Errors {
  /** Trino's own connectors number their errors from 0x0100_0000 to below 0x0600_0000. */
  private static final int FIRST_CODE = 0x7CA0_0000;

  private Errors() {}

  static <T extends @Nullable Object> T translating(Supplier<T> work) {
    try {
      return work.get();
    } catch (CarbyneException e) {
      throw toTrino(e);
    }
  }

  static TrinoException toTrino(CarbyneException failure) {
    return new TrinoException(codeOf(failure.code()), failure.getMessage(), failure);
  }

  private static ErrorCodeSupplier codeOf(ErrorCode code) {
    return switch (code) {
      case INVALID_ARGUMENT, LIMIT_EXCEEDED, VERSION_EXPIRED -> StandardErrorCode.INVALID_ARGUMENTS;
      case UNSUPPORTED, FORMAT_TOO_NEW -> StandardErrorCode.NOT_SUPPORTED;
      case NOT_FOUND -> StandardErrorCode.NOT_FOUND;
      case CORRUPT -> external(0, "CARBYNE_CORRUPT");
      default -> external(1, "CARBYNE_STORAGE_FAILURE");
    };
  }

  private static ErrorCodeSupplier external(int number, String name) {
    return () -> new io.trino.spi.ErrorCode(FIRST_CODE + number, name, ErrorType.EXTERNAL);
  }
}
