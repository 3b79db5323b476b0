package io.carbyne.flink;

import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import org.apache.flink.runtime.execution.SuppressRestartsException;

/** Failures that no restart can cure. */
final class Refusals {
  private Refusals() {}

  /** Ends the job. By default, Flink restarts one that takes checkpoints for ever. */
  static RuntimeException endingTheJob(String message) {
    return new SuppressRestartsException(new CarbyneException(ErrorCode.INVALID_ARGUMENT, message));
  }
}
