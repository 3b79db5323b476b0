package io.carbyne.core.connect;

import io.carbyne.core.aggregate.PartialResults;
import io.carbyne.core.exec.AggregateOperator;
import io.carbyne.core.exec.Aggregator;
import io.carbyne.core.exec.Operator;
import io.carbyne.format.file.ScanMetrics;
import io.carbyne.format.vector.Batch;
import io.carbyne.format.vector.BatchReader;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the groups of a complete aggregate. The first call computes all of them. */
final class MergedGroups implements BatchReader {
  private final SplitWork.Aggregate work;
  private final ScanMetrics metrics;
  private final Deque<Batch> groups = new ArrayDeque<>();
  private boolean started;

  MergedGroups(SplitWork.Aggregate work, ScanMetrics metrics) {
    this.work = work;
    this.metrics = metrics;
  }

  @Override
  public @Nullable Batch next() {
    if (!started) {
      started = true;
      merge();
    }
    return groups.poll();
  }

  private void merge() {
    Operator merger =
        AggregateOperator.merging(
            work.aggregation(),
            new Operator() {
              @Override
              public void add(Batch batch) {
                groups.add(batch);
              }

              @Override
              public void finish() {}
            });
    List<PartialResults> parts =
        work.storage()
            .mapInParallel(
                work.parts(),
                part ->
                    PartialResults.of(
                        part, Long.MAX_VALUE, Aggregator.MEMORY, /* fewOnly= */ false));
    for (PartialResults part : parts) {
      metrics.add(part.metrics());
      part.unpack(work.aggregation().partials(), merger::add);
    }
    merger.finish();
  }

  @Override
  public void close() {
    started = true;
    groups.clear();
  }
}
