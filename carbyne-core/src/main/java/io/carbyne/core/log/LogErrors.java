package io.carbyne.core.log;

import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Why a log file cannot be read. Each names the file. */
final class LogErrors {
  private LogErrors() {}

  static CarbyneException damaged(String file, String how, @Nullable Throwable cause) {
    return new CarbyneException(
        ErrorCode.CORRUPT,
        "The log file %s %s. Restore it from a copy, or run carbyne repair.".formatted(file, how),
        cause);
  }

  static CarbyneException stray(String file) {
    return new CarbyneException(
        ErrorCode.CORRUPT,
        ("The log file %s does not follow from the version before it. If it is left from a table"
                + " that was dropped, delete it; otherwise restore the log from a copy.")
            .formatted(file));
  }

  static CarbyneException tooNew(String file, String what) {
    return new CarbyneException(
        ErrorCode.FORMAT_TOO_NEW,
        "The log file %s %s, which this release (format version %s) cannot read. Upgrade Carbyne."
            .formatted(file, what, LogFile.FORMAT_VERSION));
  }

  /**
   * Returns the enum constant with a stored name. An unknown name has passed its checksum, so a
   * later release must have written it.
   */
  static <E extends Enum<E>> E requireKnown(E[] known, String name, String what, String file) {
    return Arrays.stream(known)
        .filter(constant -> constant.name().equals(name))
        .findFirst()
        .orElseThrow(() -> tooNew(file, "has the %s '%s'".formatted(what, name)));
  }
}
