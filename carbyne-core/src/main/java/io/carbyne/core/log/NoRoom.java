package io.carbyne.core.log;

import java.util.Objects;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Tells a full storage from other failures. Java and Hadoop give no common type for it. */
public final class NoRoom {
  /** What Linux, Windows, HDFS and S3-compatible stores say. */
  private static final Predicate<String> SIGN =
      Pattern.compile(
              "(?i)no space left|not enough space|quota ?exceeded|MaxDirectoryItemsExceeded|could only be written to 0 of|StorageFull|Status Code: 507")
          .asPredicate();

  private NoRoom() {}

  public static boolean caused(Throwable failure) {
    return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
        .anyMatch(cause -> SIGN.test(cause.toString()));
  }
}
