package io.carbyne.spark.catalyst.shim;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.execution.CacheManager;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;

/** Keeps Spark from answering a query from a stale CACHE TABLE entry. */
public final class CachedTables {
  private CachedTables() {}

  /**
   * Uncaches a table that has changed, since Spark prefers a cached relation to the table that the
   * catalog has just loaded.
   */
  public static void dropIfStale(List<String> name, Table loaded) {
    SparkSession spark = SparkSession.active();
    CacheManager cache = spark.sharedState().cacheManager();
    if (!cache.isEmpty()
        && cache
            .lookupCachedTable(Scala.seq(name), spark.sessionState().conf().resolver())
            .exists(
                plan ->
                    plan instanceof DataSourceV2Relation cached
                        && !loaded.equals(cached.table()))) {
      cache.uncacheTableOrView(spark, Scala.seq(name), /* cascade= */ true, /* blocking= */ false);
    }
  }

  public static boolean isCached(List<String> name) {
    SparkSession spark = SparkSession.active();
    return spark
        .sharedState()
        .cacheManager()
        .lookupCachedTable(Scala.seq(name), spark.sessionState().conf().resolver())
        .isDefined();
  }

  /** Caches a table again after a change, if it was cached. */
  public static void refresh(List<String> name) {
    SparkSession spark = SparkSession.active();
    spark
        .sharedState()
        .cacheManager()
        .recacheTableOrView(spark, Scala.seq(name), /* includeTimeTravel= */ false);
  }

  /** Returns a table's name in the form that the cache uses. */
  public static List<String> nameOf(String catalog, Identifier table) {
    return Stream.of(Stream.of(catalog), Arrays.stream(table.namespace()), Stream.of(table.name()))
        .flatMap(parts -> parts)
        .toList();
  }
}
