package io.carbyne.core.pipeline;

import io.carbyne.core.connect.task.Cluster;
import io.carbyne.core.connect.task.Task;
import io.carbyne.format.vector.Batch;
import io.carbyne.format.vector.BatchReader;
import java.util.Iterator;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads several readers in turn, and opens each only when the one before it has ended. */
final class ChainedReader implements BatchReader {
  private final Iterator<Supplier<BatchReader>> readers;
  private @Nullable BatchReader current;

  ChainedReader(Iterator<Supplier<BatchReader>> readers) {
    this.readers = readers;
  }

  static BatchReader of(List<Cluster.Source> sources, Task task) {
    return new ChainedReader(
        sources.stream().<Supplier<BatchReader>>map(source -> () -> source.open(task)).iterator());
  }

  @Override
  public @Nullable Batch next() {
    while (current != null || readers.hasNext()) {
      current = current == null ? readers.next().get() : current;
      Batch batch = current.next();
      if (batch != null) {
        return batch;
      }
      close();
    }
    return null;
  }

  @Override
  public void close() {
    if (current != null) {
      current.close();
      current = null;
    }
  }
}
