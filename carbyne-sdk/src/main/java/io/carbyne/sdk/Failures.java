package io.carbyne.sdk;

import io.carbyne.api.TableException;
import io.carbyne.format.CarbyneException;
import java.io.UncheckedIOException;
import java.util.function.Supplier;

/** Keeps internal exceptions from reaching a caller. */
public final class Failures {
  private Failures() {}

  public static <T> T translating(Supplier<T> work) {
    try {
      return work.get();
    } catch (CarbyneException | UncheckedIOException e) {
      throw translate(e);
    }
  }

  static TableException translate(Throwable failure) {
    return new TableException(
        failure instanceof CarbyneException ours
            ? TableException.Reason.valueOf(ours.code().name())
            : TableException.Reason.STORAGE_FAILURE,
        failure.getMessage(),
        failure);
  }

  public static void run(Runnable work) {
    translating(
        () -> {
          work.run();
          return true;
        });
  }
}
