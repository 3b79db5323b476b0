package io.carbyne.spark.read;

import io.carbyne.core.aggregate.GroupEstimate;
import io.carbyne.core.exec.Aggregation;
import io.carbyne.core.exec.Aggregator;
import io.carbyne.core.exec.ColumnPaths;
import io.carbyne.core.exec.Fallback;
import io.carbyne.core.expr.Expr;
import io.carbyne.core.join.JoinInput.Narrowing;
import io.carbyne.core.preaggregate.AggregateScan;
import io.carbyne.core.scan.ScanEstimates;
import io.carbyne.core.scan.TableScan;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.connector.expressions.NamedReference;
import org.apache.spark.sql.connector.expressions.filter.Predicate;
import org.apache.spark.sql.connector.metric.CustomMetric;
import org.apache.spark.sql.connector.metric.CustomTaskMetric;
import org.apache.spark.sql.connector.read.Batch;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.connector.read.SupportsReportStatistics;
import org.apache.spark.sql.connector.read.SupportsRuntimeV2Filtering;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** A scan that gives partial aggregates. Pruning and runtime filters are those of a plain one. */
public final class PartialScan implements SupportsReportStatistics, SupportsRuntimeV2Filtering {
  private final FilteredRows rows;
  private final CarbyneScan plain;
  private final Request request;
  private final AggregateScan scan;
  private long expectedRows = -1;

  /**
   * What the scan is to work out.
   *
   * @param fallback equal only where Spark would treat the same rows alike
   * @param schema a key that is a column has that column's name, and no other key has one's
   * @param text the keys and measures, for EXPLAIN
   * @param skipped for EXPLAIN, why the pre-aggregates of these names were passed over
   */
  public record Request(
      Aggregation aggregation,
      @Nullable Fallback fallback,
      StructType schema,
      String text,
      Map<String, String> skipped) {}

  public PartialScan(FilteredRows rows, Request request) {
    this.rows = rows;
    this.request = request;
    this.plain =
        rows.plain(
            new ColumnPaths(rows.source.schema(), request.aggregation.columns()).projection());
    this.scan = over(rows.scan());
  }

  PartialScan narrowed(List<Narrowing> more) {
    return new PartialScan(new FilteredRows(rows, more), request);
  }

  TableScan input() {
    return rows.scan();
  }

  private AggregateScan over(TableScan table) {
    return new AggregateScan(
        rows.source.table().reader(),
        rows.source.snapshot(),
        table,
        request.aggregation,
        request.fallback,
        request.skipped);
  }

  public AggregateScan scan() {
    return scan;
  }

  /** Whether the tasks will likely give no more rows than this. */
  public synchronized boolean likelyGivesAtMost(long limit) {
    if (scan.maxRows() <= limit) {
      return true;
    }
    if (expectedRows < 0) {
      List<Expr> keys = request.aggregation.keys();
      long groups =
          new GroupEstimate(rows.source.table().reader(), rows.source.snapshot(), keys)
              .among(scan.maxRows());
      expectedRows = groups * (keys.isEmpty() ? 1 : scan.splits(parallelism()).size());
    }
    return expectedRows <= limit || inputRows() <= limit;
  }

  /** About how many rows it aggregates. */
  public long inputRows() {
    return Math.min(scan.maxRows(), plain.estimateStatistics().numRows().orElseThrow());
  }

  private static int parallelism() {
    return SparkSession.active().sparkContext().defaultParallelism();
  }

  @Override
  public StructType readSchema() {
    return request.schema;
  }

  /** As if no two rows shared a group, since a join pays dearly for too low a guess. */
  @Override
  public Size estimateStatistics() {
    Aggregation aggregation = request.aggregation;
    if (aggregation.keys().isEmpty()) {
      return Size.of(1, request.schema.defaultSize());
    }
    List<Expr.Column> columns = aggregation.keys().stream().flatMap(Expr::columns).toList();
    double keyBytes =
        new ScanEstimates(rows.scan())
            .plainBytesPerRow(new ColumnPaths(rows.source.schema(), columns).projection());
    return Size.of(inputRows(), keyBytes + (double) Long.BYTES * aggregation.measures().size());
  }

  @Override
  public NamedReference[] filterAttributes() {
    Set<String> names = Set.of(request.schema.fieldNames());
    return Arrays.stream(plain.filterAttributes())
        .filter(column -> names.contains(column.fieldNames()[0]))
        .toArray(NamedReference[]::new);
  }

  @Override
  public void filter(Predicate[] predicates) {
    plain.filter(predicates);
  }

  @Override
  public Batch toBatch() {
    TableScan filtered = ((ScanBatch) plain.toBatch()).scan();
    return new Splits(this, filtered == rows.scan() ? scan : over(filtered));
  }

  @Override
  public ColumnarSupportMode columnarSupportMode() {
    return ColumnarSupportMode.SUPPORTED;
  }

  @Override
  public CustomMetric[] supportedCustomMetrics() {
    return plain.supportedCustomMetrics();
  }

  @Override
  public CustomTaskMetric[] reportDriverMetrics() {
    return plain.reportDriverMetrics();
  }

  @Override
  public String description() {
    return Stream.concat(
            Stream.of(plain.description(), "aggregated in the scan: " + request.text),
            scan.notes().stream())
        .collect(Collectors.joining(", "));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof PartialScan that
        && plain.equals(that.plain)
        && request.aggregation.equals(that.request.aggregation)
        && Objects.equals(request.fallback, that.request.fallback);
  }

  @Override
  public int hashCode() {
    return Objects.hash(plain, request.aggregation);
  }

  /** Spark compares batches, and their runtime filters, to reuse an exchange. */
  private record Splits(PartialScan owner, AggregateScan scan) implements Batch {
    @Override
    public InputPartition[] planInputPartitions() {
      // A task cannot turn to the table's rows once others have used the pre-aggregate.
      return scan.orFromRows(AggregateScan::checkFiles).splits(parallelism()).stream()
          .map(
              split ->
                  new SplitReaders.Part(
                      metrics -> split.open(Aggregator.Aim.SAVE_WORK, Aggregator.MEMORY, metrics)))
          .toArray(InputPartition[]::new);
    }

    @Override
    public PartitionReaderFactory createReaderFactory() {
      return new SplitReaders(owner.readSchema());
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Splits that && owner.equals(that.owner);
    }

    @Override
    public int hashCode() {
      return owner.hashCode();
    }
  }
}
