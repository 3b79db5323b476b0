package io.carbyne.core.exec;

import io.carbyne.format.vector.Batch;

/**
 * One step of a pipeline that runs in a single thread. It takes batches, and hands its own to the
 * next step.
 */
public interface Operator {
  /** Takes a batch, whose vectors the caller may reuse afterwards. */
  void add(Batch batch);

  /** Hands on whatever is held, and then finishes the next step. */
  void finish();
}
