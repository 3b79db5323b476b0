package io.carbyne.spark.aggregate;

import io.carbyne.core.exec.Aggregation;
import io.carbyne.core.exec.Aggregator;
import io.carbyne.core.exec.Measure;
import io.carbyne.core.expr.Expr;
import io.carbyne.core.preaggregate.AggregateScan;
import io.carbyne.spark.data.Scala;
import io.carbyne.spark.data.SparkLimits;
import io.carbyne.spark.read.FilteredRows;
import io.carbyne.spark.read.PartialScan;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.apache.spark.sql.execution.datasources.v2.V2ScanRelationPushDown;
import org.apache.spark.sql.internal.SQLConf;

/**
 * Has the scan aggregate. Spark's own push-down cannot: its partial sum of decimals is unsafe, and
 * it offers no date_trunc.
 */
public final class AggregateInScan extends Rule<LogicalPlan> {
  /** Spark holds several copies of a bitmap at once, as it reads, merges and writes it. */
  private static final int BITMAP_HEAP_SHARE = 8;

  /** It keeps every bitmap below the most that its stored form can take. */
  private static final long MAX_BITMAP_BYTES = 512 << 20;

  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    if (!plan.containsPattern(TreePattern.AGGREGATE())) {
      return plan;
    }
    return plan.transformUp(
        Scala.rewrite(
            node ->
                node instanceof Aggregate aggregate
                    ? TableAggregate.of(aggregate).map(AggregateInScan::rewrite).orElse(node)
                    : node));
  }

  private static LogicalPlan rewrite(TableAggregate query) {
    FilteredRows rows = query.rows();
    if (query.hasPreAggregates()) {
      Predicate<AggregateScan> fits = scan -> bitmapsFit(scan, query);
      Optional<LogicalPlan> stored =
          DistinctIds.asBitmaps(query)
              .flatMap(
                  ids ->
                      onStored(ids, rows, true, fits).or(() -> onStored(ids, rows, false, fits)));
      if (stored.isPresent()) {
        return stored.get();
      }
    }
    try {
      return cut(query, rows);
    } catch (NotPushable e) {
      return onStoredGroups(query, rows)
          .orElseGet(() -> query.skippingPreAggregates(String.valueOf(e.getMessage())));
    }
  }

  /** Where they might not, the query counts plain values, which Spark can spill to disk. */
  private static boolean bitmapsFit(AggregateScan scan, TableAggregate query) {
    long share = SparkLimits.taskHeap(SparkSession.active().sparkContext()) / BITMAP_HEAP_SHARE;
    Optional<String> tooLarge =
        scan.outgrows(
            Math.min(MAX_BITMAP_BYTES, Math.max(Aggregator.MEMORY, share)),
            SQLConf.get().objectAggSortBasedFallbackThreshold());
    tooLarge.ifPresent(
        name -> query.skipped().put(name, "its bitmaps of ids may not fit in a task's memory"));
    return tooLarge.isEmpty();
  }

  /**
   * Keys and conditions that may fail can still be worked out by Spark, on a pre-aggregate's
   * groups.
   */
  private static Optional<LogicalPlan> onStoredGroups(TableAggregate query, FilteredRows rows) {
    return query.hasPreAggregates() ? onStored(query, rows, false, scan -> true) : Optional.empty();
  }

  private static Optional<LogicalPlan> onStored(
      TableAggregate query, FilteredRows rows, boolean mayFail, Predicate<AggregateScan> suits) {
    try {
      Decomposition cut = new Decomposition(query, rows.conditionsLeft(), mayFail);
      return Optional.of(cut.scan(rows))
          .filter(scan -> scan.scan().usesPreAggregate() && suits.test(scan.scan()))
          .map(cut::plan);
    } catch (NotPushable e) {
      return Optional.empty();
    }
  }

  private static LogicalPlan cut(TableAggregate query, FilteredRows rows) {
    Decomposition cut = new Decomposition(query, rows.conditionsLeft(), true);

    PartialScan scan = cut.scan(rows);
    boolean stored = scan.scan().usesPreAggregate();
    if (!stored && cut.partials().aggregation().canFail()) {
      Optional<LogicalPlan> safe = onStoredGroups(query, rows);
      if (safe.isPresent()) {
        return safe.get();
      }
    }
    if (cut.filtersLater() && !stored) {
      throw new NotPushable("it does not hold what the query's conditions and results need");
    }
    if ((!stored || query.conditions().isEmpty()) && isStatistics(cut.partials().aggregation())) {
      LogicalPlan answered =
          V2ScanRelationPushDown.apply(query.skippingPreAggregates("statistics give the answer"));
      if (!answered.containsPattern(TreePattern.AGGREGATE())) {
        return answered;
      }
    }
    return cut.plan(scan);
  }

  /** Counts and extremes of whole columns, which Spark's push-down may answer while planning. */
  private static boolean isStatistics(Aggregation aggregation) {
    return aggregation.conditions().isEmpty()
        && aggregation.keys().isEmpty()
        && aggregation.measures().stream()
            .allMatch(
                measure ->
                    measure.equals(Measure.ROWS)
                        || (measure.reduction() != Measure.Reduction.SUM
                            && measure.input() instanceof Expr.Column));
  }
}
