package io.carbyne.core.connect;

import io.carbyne.format.file.ScanMetrics;
import io.carbyne.format.vector.Batch;
import io.carbyne.format.vector.BatchReader;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Gives the batches of one split, in one thread. */
public final class SplitReader implements BatchReader {
  private final ScanMetrics metrics = new ScanMetrics();
  private final BatchReader batches;
  private final UnaryOperator<Batch> projection;

  SplitReader(Function<ScanMetrics, BatchReader> source, UnaryOperator<Batch> projection) {
    this.batches = source.apply(metrics);
    this.projection = projection;
  }

  @Override
  public @Nullable Batch next() {
    Batch batch = batches.next();
    return batch == null ? null : projection.apply(batch);
  }

  /** What has been read so far. */
  public ReadMetrics metrics() {
    return ReadMetrics.of(metrics);
  }

  @Override
  public void close() {
    batches.close();
  }
}
