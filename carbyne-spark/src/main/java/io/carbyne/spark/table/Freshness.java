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
  /** No write to an object store can begin and end in so short a time. */
  private static final Duration LIMIT = Duration.ofMillis(10);

  private final AtomicReference<@Nullable Analysis> loadedBy = new AtomicReference<>();

  /** One analysis. If its plan is a command, Spark runs the plan in the same call. */
  private record Analysis(
      Object id, BooleanSupplier isStillTheLast, boolean isCommand, long endNanos) {}

  /** Says which analysis loaded the table. Later ones reuse it, and do not count. */
  public void analyzedBy(Object id, BooleanSupplier isStillTheLast, boolean isCommand) {
    Analysis now = new Analysis(id, isStillTheLast, isCommand, System.nanoTime());
    loadedBy.updateAndGet(first -> first == null || first.id().equals(id) ? now : first);
  }

  boolean isFresh() {
    Analysis analysis = loadedBy.get();
    return analysis != null
        && analysis.isStillTheLast().getAsBoolean()
        && (analysis.isCommand() || System.nanoTime() - analysis.endNanos() < LIMIT.toNanos());
  }
}
