package io.carbyne.core.exec;

import io.carbyne.format.vector.Batch;
import java.io.Serializable;
import java.util.function.Consumer;

/**
 * An engine's own evaluation, for a batch in which a term fails. It raises the engine's error, or
 * gives what the engine makes of such a row, such as a null.
 */
public interface Fallback extends Serializable {
  /**
   * Takes batches of an aggregation's {@link Aggregation#columns}, and hands on batches of its
   * {@link Aggregation#inputs} for the rows that meet the condition.
   */
  Consumer<Batch> open(Consumer<Batch> inputs);
}
