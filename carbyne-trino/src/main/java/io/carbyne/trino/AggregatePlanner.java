package io.carbyne.trino;

import io.carbyne.core.expr.Aggregation;
import io.carbyne.core.plan.AggregateNode;
import io.carbyne.core.plan.PartialScanNode;
import io.carbyne.core.plan.Plan;
import io.carbyne.core.plan.ScanNode;
import io.carbyne.core.plan.ValuesNode;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntSupplier;

/**
 * Asks the core to plan an aggregate, and keeps the plan only if it should be faster than Trino's.
 * A connector cannot return partial results to Trino, so the core's plan runs as one split, on the
 * cores of one worker.
 */
final class AggregatePlanner {
  /**
   * The most rows that one split aggregates on a cluster of one worker. The limit falls as workers
   * are added, since Trino could share the work among them.
   */
  private static final long MAX_ROWS = 10_000_000;

  // One thread merges the partial results, in memory that Trino does not count.
  private static final long MAX_PARTIAL_RESULTS = 100_000;
  private static final long MAX_PARTIAL_RESULTS_OF_PRE_AGGREGATE = 1_000_000;

  private final IntSupplier workers;

  /**
   * Caches plans, because Trino offers a declined aggregate repeatedly and planning may read
   * samples.
   */
  private final Map<AggregateNode, Optional<Plan>> plans = new ConcurrentHashMap<>();

  AggregatePlanner(IntSupplier workers) {
    this.workers = workers;
  }

  /** Whether an aggregate of expressions over this scan has any chance of being pushed down. */
  static boolean mayTake(ScanNode scan) {
    return !scan.preAggregates().isEmpty() || scan.statistics().candidateRows() <= MAX_ROWS;
  }

  Optional<Plan> plan(AggregateNode aggregate) {
    return plans.computeIfAbsent(
        aggregate,
        key ->
            Optional.of(ScanPlan.PLANNER.optimize(aggregate))
                .filter(plan -> pays(plan, aggregate.aggregation())));
  }

  private boolean pays(Plan plan, Aggregation aggregation) {
    if (!(plan.leaves().getFirst() instanceof PartialScanNode partials)) {
      return plan instanceof ValuesNode;
    }
    // The split takes as long as the whole cluster would need for this many rows.
    long cost = partials.rowsToRead() * workers.getAsInt();
    if (partials.usesPreAggregate()) {
      return cost <= Math.max(MAX_ROWS, partials.scan().statistics().candidateRows())
          && partials.likelyGivesAtMost(
              MAX_PARTIAL_RESULTS_OF_PRE_AGGREGATE, ScanPlan.coresPerWorker());
    }
    // With no measures this is a DISTINCT, which Trino can stop early under a LIMIT.
    return !aggregation.measures().isEmpty()
        && cost <= MAX_ROWS
        && partials.likelyGivesAtMost(MAX_PARTIAL_RESULTS, ScanPlan.coresPerWorker());
  }
}
