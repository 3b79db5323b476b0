package io.carbyne.core.expr;

import io.carbyne.format.vector.Batch;
import java.io.Serializable;
import java.util.function.Consumer;

/**
 * An engine's own evaluation of some expressions. The core hands it a batch where an expression
 * fails or is unknown to the core, and it raises the engine's error or gives the engine's result.
 */
public interface Fallback extends Serializable {
  /**
   * Returns what takes batches of columns, and hands on batches of results before it returns. For
   * an aggregation these are its {@link Aggregation#columns}, and its {@link Aggregation#inputs}
   * for the rows that meet its conditions.
   */
  Consumer<Batch> open(Consumer<Batch> results);
}
