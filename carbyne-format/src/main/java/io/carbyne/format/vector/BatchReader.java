package io.carbyne.format.vector;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A stream of batches. */
public interface BatchReader extends AutoCloseable {
  /**
   * Returns a batch of at least one row, or null at the end. The next call reuses the batch's
   * vectors.
   */
  @Nullable Batch next();

  /** Passes on every batch that is left, and closes the reader. */
  default void forEach(Consumer<Batch> consumer) {
    try (BatchReader batches = this) {
      for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
        consumer.accept(batch);
      }
    }
  }

  @Override
  void close();
}
