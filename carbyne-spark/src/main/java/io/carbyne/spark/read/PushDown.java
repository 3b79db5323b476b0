package io.carbyne.spark.read;

import io.carbyne.core.preaggregate.AggregateScan;
import io.carbyne.core.scan.LocalReads;
import io.carbyne.core.scan.Ordering;
import io.carbyne.core.scan.TableScan;
import io.carbyne.format.filter.Filter;
import io.carbyne.spark.data.SparkTypes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.connector.expressions.NullOrdering;
import org.apache.spark.sql.connector.expressions.SortDirection;
import org.apache.spark.sql.connector.expressions.SortOrder;
import org.apache.spark.sql.connector.expressions.aggregate.Aggregation;
import org.apache.spark.sql.connector.expressions.filter.Predicate;
import org.apache.spark.sql.connector.read.Scan;
import org.apache.spark.sql.connector.read.SupportsPushDownAggregates;
import org.apache.spark.sql.connector.read.SupportsPushDownLimit;
import org.apache.spark.sql.connector.read.SupportsPushDownOffset;
import org.apache.spark.sql.connector.read.SupportsPushDownRequiredColumns;
import org.apache.spark.sql.connector.read.SupportsPushDownTopN;
import org.apache.spark.sql.connector.read.SupportsPushDownV2Filters;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Takes what Spark offers of a query, in Spark's order: filters, aggregates, limits, columns. */
public final class PushDown
    implements SupportsPushDownV2Filters,
        SupportsPushDownAggregates,
        SupportsPushDownLimit,
        SupportsPushDownOffset,
        SupportsPushDownTopN,
        SupportsPushDownRequiredColumns {
  private static final long ALL_ROWS = Long.MAX_VALUE / 2;

  /** The option by which a rule tells EXPLAIN why the scan uses no pre-aggregate. */
  public static final String WHY_NO_PRE_AGGREGATE = "__why_no_pre_aggregate";

  private final ScanSource source;
  private final List<String> skipped;
  private final Predicates predicates;
  private final List<Predicate> pushed = new ArrayList<>();
  private final List<String> cuts = new ArrayList<>();
  private TableScan scan;
  private @Nullable Projection projection;
  private @Nullable DriverScan aggregates;

  /** The rows that the scan gives, where it was cut to exactly so many. */
  private long exactLimit = ALL_ROWS;

  public PushDown(ScanSource source) {
    this(source, Map.of());
  }

  public PushDown(ScanSource source, Map<String, String> options) {
    this.skipped =
        AggregateScan.skipsAll(
            source.snapshot(),
            options.getOrDefault(
                WHY_NO_PRE_AGGREGATE, "the query does not aggregate this table alone"));
    this.source = source;
    this.predicates = Predicates.of(source);
    this.scan = source.scan();
  }

  @Override
  public Predicate[] pushPredicates(Predicate[] offered) {
    List<Predicate> left = new ArrayList<>();
    List<Filter> filters = new ArrayList<>();
    for (Predicate predicate : offered) {
      Optional<Filter> filter = predicates.translate(predicate);
      filter.ifPresent(filters::add);
      (filter.isPresent() ? pushed : left).add(predicate);
    }
    scan = scan.where(Filter.and(filters));
    return left.toArray(Predicate[]::new);
  }

  @Override
  public Predicate[] pushedPredicates() {
    return pushed.toArray(Predicate[]::new);
  }

  @Override
  public boolean supportCompletePushDown(Aggregation aggregation) {
    String description = describe() + ", " + Arrays.toString(aggregation.aggregateExpressions());
    aggregates = new Aggregates(scan, predicates).answer(aggregation, description).orElse(null);
    return aggregates != null;
  }

  @Override
  public boolean pushAggregation(Aggregation aggregation) {
    // Spark asks the question above first, and an answer is whole or not given.
    return aggregates != null;
  }

  @Override
  public boolean pushLimit(int limit) {
    if (aggregates != null || scan.isLimited()) {
      return false;
    }
    Optional<TableScan> page = scan.page(0, limit);
    exactLimit = page.isPresent() ? limit : ALL_ROWS;
    scan = page.orElseGet(() -> scan.limit(limit));
    return cuts.add("limit " + limit);
  }

  @Override
  public boolean pushOffset(int offset) {
    if (aggregates != null || (scan.isLimited() && exactLimit == ALL_ROWS)) {
      return false;
    }
    Optional<TableScan> page = scan.page(offset, Math.max(0, exactLimit - offset));
    scan = page.orElse(scan);
    return page.isPresent() && cuts.add("offset " + offset);
  }

  @Override
  public boolean pushTopN(SortOrder[] orders, int limit) {
    List<Ordering> keys = new ArrayList<>();
    for (SortOrder order : orders) {
      boolean descending = order.direction() == SortDirection.DESCENDING;
      boolean nullsFirst = order.nullOrdering() == NullOrdering.NULLS_FIRST;
      predicates
          .comparable(order.expression())
          .ifPresent(field -> keys.add(new Ordering(field.id(), descending, nullsFirst)));
    }
    if (aggregates != null || scan.isLimited() || keys.size() < orders.length) {
      return false;
    }
    scan = scan.top(keys, limit);
    return cuts.add("top " + limit + " by " + Arrays.toString(orders));
  }

  @Override
  public boolean isPartiallyPushed() {
    return exactLimit == ALL_ROWS;
  }

  @Override
  public void pruneColumns(StructType required) {
    projection = Projection.of(source.schema(), required);
  }

  @Override
  public Scan build() {
    if (aggregates != null) {
      return aggregates;
    }
    Projection columns =
        projection != null
            ? projection
            : new Projection(SparkTypes.inQueries(source.schema()), source.schema());
    return new LocalReads(scan)
        .rows(columns.schema())
        .<Scan>map(
            rows ->
                DriverScan.of(
                    columns.spark(), rows, describe() + source.describeNarrowings(), scan))
        .orElseGet(() -> new CarbyneScan(source, scan, columns, cuts, describe()));
  }

  private String describe() {
    return Stream.of(List.of(source.name(), "filters " + pushed), cuts, skipped)
        .flatMap(List::stream)
        .collect(Collectors.joining(", "));
  }
}
