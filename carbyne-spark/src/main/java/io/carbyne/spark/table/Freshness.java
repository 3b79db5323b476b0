package io.carbyne.spark.table;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Whether a table's snapshot was read for the query that is about to run. Spark loads each table as
 * it analyzes a query, and again as it runs it, because a DataFrame may run much later. On an
 * object store that doubles the requests, so a table that is still fresh is not loaded again.
 */
public final class Freshness {
  /** A DataFrame that is kept for longer than this is taken to be run as a statement of its own. */
  private static final Duration LIMIT = Duration.ofSeconds(1);

  private final long loadedAt = System.nanoTime();
  private final AtomicReference<@Nullable BooleanSupplier> isLastAnalysis = new AtomicReference<>();

  /** Says which analysis loaded the table. Later ones reuse it, and do not count. */
  public void analyzedBy(BooleanSupplier isStillTheLast) {
    isLastAnalysis.compareAndSet(null, isStillTheLast);
  }

  boolean isFresh() {
    BooleanSupplier isLast = isLastAnalysis.get();
    return isLast != null
        && isLast.getAsBoolean()
        && System.nanoTime() - loadedAt < LIMIT.toNanos();
  }
}
