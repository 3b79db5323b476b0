package io.carbyne.core.aggregate;

import io.carbyne.core.exec.Aggregator;
import io.carbyne.core.exec.ColumnPaths;
import io.carbyne.core.expr.Aggregation;
import io.carbyne.core.expr.Expr;
import io.carbyne.core.meta.Segment;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.core.scan.TableReader;
import io.carbyne.core.scan.TableScan;
import io.carbyne.format.vector.Batch;
import io.carbyne.format.vector.BatchReader;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Guesses how many groups some keys make, from how many two samples have in common, as naturalists
 * count fish by catching them twice. No answer depends on it.
 */
public record GroupEstimate(TableReader table, Snapshot snapshot, List<Expr> keys) {
  private static final int SAMPLE_ROWS = 2048;

  /** Among this many of the table's rows. */
  public long among(long rows) {
    List<Segment> segments = snapshot.liveSegments();
    if (keys.isEmpty() || segments.isEmpty()) {
      return 1;
    }
    Aggregation distinct = new Aggregation(List.of(), keys, List.of());
    AtomicLong groups = new AtomicLong();
    Supplier<Aggregator> counter =
        () ->
            new Aggregator(
                distinct,
                Aggregator.Aim.FEWEST_ROWS,
                Long.MAX_VALUE,
                batch -> groups.addAndGet(batch.rowCount()));
    Aggregator both = counter.get();
    long[] sizes = new long[2];
    for (int i = 0; i < sizes.length; i++) {
      double place = 0.25 + 0.5 * i;
      Aggregator one = counter.get();
      if (!sample(
          segments.get((int) (place * segments.size())),
          place,
          distinct,
          batch -> one.add(batch) && both.add(batch))) {
        return rows;
      }
      one.flush();
      sizes[i] = groups.getAndSet(0);
    }
    both.flush();
    long shared = sizes[0] + sizes[1] - groups.get();
    double ifNoneRecurs = rows * groups.doubleValue() / (2 * SAMPLE_ROWS);
    return (long)
        Math.min(
            (double) rows,
            1 + (shared == 0 ? ifNoneRecurs : (double) sizes[0] * sizes[1] / shared));
  }

  private boolean sample(
      Segment segment, double place, Aggregation distinct, Predicate<Batch> taker) {
    ColumnPaths leaves = new ColumnPaths(snapshot.definition().schema(), distinct.columns());
    TableScan rows = table.scan(snapshot, List.of(segment)).sample(place, SAMPLE_ROWS);
    try (BatchReader batches = rows.read(leaves.projection())) {
      Batch batch = batches.next();
      return batch != null && taker.test(leaves.of(batch));
    }
  }
}
