package io.carbyne.core.connect;

import io.carbyne.core.exec.Operator;
import io.carbyne.core.exec.RowBuffer;
import io.carbyne.format.vector.Batch;
import io.carbyne.format.vector.BatchReader;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads what some stages make of another reader's batches. */
final class StagedReader implements BatchReader, Operator {
  private final BatchReader input;
  private final Operator first;
  private final Deque<Batch> ready = new ArrayDeque<>();
  private boolean ended;

  /**
   * Each stage either gives one batch at most for each that it takes, or gives all when it
   * finishes.
   */
  StagedReader(BatchReader input, List<Stage> stages) {
    this.input = input;
    Operator next = this;
    for (int i = stages.size() - 1; i >= 0; i--) {
      next = stages.get(i).open(next);
    }
    this.first = next;
  }

  @Override
  public @Nullable Batch next() {
    while (ready.isEmpty() && !ended) {
      Batch batch = input.next();
      ended = batch == null;
      if (batch == null) {
        first.finish();
      } else {
        first.add(batch);
      }
    }
    return ready.poll();
  }

  /** The batches that come at the end come in one go, and may share their vectors. */
  @Override
  public void add(Batch batch) {
    ready.add(ended ? RowBuffer.slice(batch, 0, batch.rowCount()) : batch);
  }

  @Override
  public void finish() {}

  @Override
  public void close() {
    input.close();
  }
}
