package io.carbyne.spark.catalyst;

import io.carbyne.spark.catalog.CarbyneTables;
import io.carbyne.spark.catalyst.scan.Relations;
import io.carbyne.spark.catalyst.shim.CachedTables;
import io.carbyne.spark.catalyst.shim.Scala;
import io.carbyne.spark.table.SparkTable;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import org.apache.spark.sql.execution.datasources.v2.V2TableRefreshUtil;

/**
 * Spark loads a plan's tables anew before it runs it, but takes a cached one from the cache without
 * asking the catalog. A DataFrame that was made earlier would miss other processes' commits.
 */
public final class RefreshCached extends Rule<LogicalPlan> {
  private final org.apache.spark.sql.classic.SparkSession spark;

  public RefreshCached(SparkSession spark) {
    this.spark = (org.apache.spark.sql.classic.SparkSession) spark;
  }

  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    if (spark.sharedState().cacheManager().isEmpty()) {
      return plan;
    }
    boolean stale = false;
    for (DataSourceV2Relation read : Relations.in(plan)) {
      stale |= dropIfStale(read);
    }
    return stale ? V2TableRefreshUtil.refresh(spark, plan, /* versionedOnly= */ true) : plan;
  }

  private boolean dropIfStale(DataSourceV2Relation read) {
    if (read.table() instanceof SparkTable held
        && read.timeTravelSpec().isEmpty()
        && Scala.optional(read.catalog()).orElse(null) instanceof CarbyneTables catalog
        && CachedTables.isCached(
            CachedTables.nameOf(read.catalog().get().name(), read.identifier().get()))) {
      // Loading the table drops what is stale from the cache.
      return catalog.findOurs(read.identifier().get()).filter(now -> !now.equals(held)).isPresent();
    }
    return false;
  }
}
