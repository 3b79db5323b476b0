package io.carbyne.spark.read;

import io.carbyne.core.connect.Planner;
import io.carbyne.core.expr.SortKey;
import io.carbyne.core.plan.Plan;
import io.carbyne.core.plan.ScanNode;
import io.carbyne.core.plan.TopNNode;
import io.carbyne.spark.data.SparkTasks;
import io.carbyne.spark.data.SparkTypes;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.connector.expressions.NullOrdering;
import org.apache.spark.sql.connector.expressions.SortDirection;
import org.apache.spark.sql.connector.expressions.SortOrder;
import org.apache.spark.sql.connector.read.Scan;
import org.apache.spark.sql.connector.read.SupportsPushDownLimit;
import org.apache.spark.sql.connector.read.SupportsPushDownOffset;
import org.apache.spark.sql.connector.read.SupportsPushDownRequiredColumns;
import org.apache.spark.sql.connector.read.SupportsPushDownTopN;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Accepts the limits, offsets, top-Ns and column pruning that Spark pushes into a scan. */
public class CarbyneScanBuilder
    implements SupportsPushDownLimit,
        SupportsPushDownOffset,
        SupportsPushDownTopN,
        SupportsPushDownRequiredColumns {
  private final Planner planner = SparkTasks.planner();
  private ScanNode scan;
  private @Nullable StructType columns;

  /** Whether the scan gives exactly the rows of Spark's limit, so that Spark need not apply it. */
  private boolean limitIsExact;

  CarbyneScanBuilder(ScanNode scan) {
    this.scan = scan;
  }

  /** The scan with all that has been pushed into it so far. */
  public ScanNode scan() {
    return scan;
  }

  /**
   * Optimizes a plan over the scan, and returns whether the scan now does all of the plan's work.
   */
  boolean push(Plan plan) {
    Plan rewritten = planner.optimize(plan);
    scan = rewritten.leaves().get(0).scan();
    return rewritten instanceof ScanNode;
  }

  @Override
  public boolean pushLimit(int limit) {
    if (scan.isLimited()) {
      return false;
    }
    limitIsExact = push(new TopNNode(scan, List.of(), 0, limit));
    return scan.isLimited();
  }

  @Override
  public boolean pushOffset(int offset) {
    return (limitIsExact || !scan.isLimited())
        && push(new TopNNode(scan, List.of(), offset, TopNNode.ALL));
  }

  @Override
  public boolean pushTopN(SortOrder[] orders, int limit) {
    Predicates predicates = new Predicates(scan.schema());
    List<SortKey> keys = new ArrayList<>();
    for (SortOrder order : orders) {
      boolean descending = order.direction() == SortDirection.DESCENDING;
      boolean nullsFirst = order.nullOrdering() == NullOrdering.NULLS_FIRST;
      predicates
          .column(order.expression())
          .ifPresent(column -> keys.add(new SortKey(column, descending, nullsFirst)));
    }
    if (scan.isLimited() || keys.size() < orders.length) {
      return false;
    }
    push(new TopNNode(scan, keys, 0, limit));
    return scan.isLimited();
  }

  @Override
  public boolean isPartiallyPushed() {
    return !limitIsExact;
  }

  @Override
  public void pruneColumns(StructType required) {
    columns = required;
  }

  @Override
  public Scan build() {
    StructType wanted = columns != null ? columns : SparkTypes.inQueries(scan.schema());
    return PlannedScan.of(
        planner.readIfFew(scan.select(Projection.of(scan.schema(), wanted))), wanted);
  }
}
