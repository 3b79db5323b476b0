package io.carbyne.spark.read;

import io.carbyne.core.connect.task.Tasks;
import io.carbyne.core.index.IndexUse;
import io.carbyne.core.join.JoinInput.Narrowing;
import io.carbyne.core.scan.ScanEstimates;
import io.carbyne.core.scan.TableScan;
import io.carbyne.format.filter.Filter;
import io.carbyne.spark.data.SparkTasks;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.util.QuotingUtils;
import org.apache.spark.sql.connector.expressions.Expressions;
import org.apache.spark.sql.connector.expressions.NamedReference;
import org.apache.spark.sql.connector.expressions.filter.Predicate;
import org.apache.spark.sql.connector.metric.CustomMetric;
import org.apache.spark.sql.connector.metric.CustomTaskMetric;
import org.apache.spark.sql.connector.read.Batch;
import org.apache.spark.sql.connector.read.SupportsReportStatistics;
import org.apache.spark.sql.connector.read.SupportsRuntimeV2Filtering;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** A scan that runs in tasks. */
final class CarbyneScan implements SupportsReportStatistics, SupportsRuntimeV2Filtering {
  private final ScanSource source;
  private final TableScan scan;
  private final Projection projection;
  private final List<String> cuts;
  private final String description;
  private @Nullable Size size;

  /**
   * Spark can share one scan among plan nodes that have different runtime filters. Each node sets
   * its filter and then takes its batch in one thread, so that is as far as a filter may reach.
   */
  @SuppressWarnings("ThreadLocalUsage")
  private final ThreadLocal<@Nullable Filter> runtimeFilter = new ThreadLocal<>();

  CarbyneScan(
      ScanSource source,
      TableScan scan,
      Projection projection,
      List<String> cuts,
      String description) {
    this.source = source;
    this.scan = scan;
    this.projection = projection;
    this.cuts = List.copyOf(cuts);
    this.description = description;
  }

  CarbyneScan narrowed(List<Narrowing> more) {
    return new CarbyneScan(
        source.narrowed(more), ScanSource.narrow(scan, more), projection, cuts, description);
  }

  @Override
  public StructType readSchema() {
    return projection.spark();
  }

  @Override
  public synchronized Size estimateStatistics() {
    if (size == null) {
      ScanEstimates estimates = new ScanEstimates(scan);
      size = Size.of(estimates.rowCount(), estimates.plainBytesPerRow(projection.schema()));
    }
    return size;
  }

  @Override
  public NamedReference[] filterAttributes() {
    return projection.schema().fields().stream()
        .filter(field -> !scan.isLimited() && Predicates.isComparable(field))
        .filter(source::gainsFromMoreKeys)
        .map(field -> Expressions.column(QuotingUtils.quoteIdentifier(field.name())))
        .toArray(NamedReference[]::new);
  }

  @Override
  public void filter(Predicate[] predicates) {
    Predicates translator = new Predicates(source.schema());
    Tasks tasks = SparkTasks.of(SparkSession.active());
    runtimeFilter.set(
        Filter.and(
            Arrays.stream(predicates)
                .flatMap(p -> translator.translateLoosely(p, tasks).stream())
                .toList()));
  }

  @Override
  public Batch toBatch() {
    Filter filter = runtimeFilter.get();
    runtimeFilter.remove();
    return new ScanBatch(this, filter == null ? scan : scan.where(filter), projection);
  }

  @Override
  public ColumnarSupportMode columnarSupportMode() {
    return ColumnarSupportMode.SUPPORTED;
  }

  @Override
  public CustomMetric[] supportedCustomMetrics() {
    return Metrics.all();
  }

  @Override
  public CustomTaskMetric[] reportDriverMetrics() {
    return Metrics.of(scan.pruning());
  }

  @Override
  public String description() {
    TableScan.Pruning left = scan.pruning();
    return "%s%s, segments %s of %s, files %s of %s, blocklets %s"
            .formatted(
                description,
                source.describeNarrowings(),
                left.segmentsRead(),
                left.segments(),
                left.filesRead(),
                left.files(),
                left.blockletsRead())
        + IndexUse.describe(scan.indexUses());
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof CarbyneScan that
        && source.equals(that.source)
        && scan.filter().equals(that.scan.filter())
        && projection.spark().equals(that.projection.spark())
        && cuts.equals(that.cuts);
  }

  @Override
  public int hashCode() {
    return Objects.hash(source, projection.spark());
  }
}
