package io.carbyne.spark.read;

import io.carbyne.core.plan.LeafNode;
import io.carbyne.spark.data.SparkTasks;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.apache.spark.sql.connector.expressions.Expressions;
import org.apache.spark.sql.connector.expressions.NamedReference;
import org.apache.spark.sql.connector.expressions.filter.Predicate;
import org.apache.spark.sql.connector.metric.CustomMetric;
import org.apache.spark.sql.connector.metric.CustomTaskMetric;
import org.apache.spark.sql.connector.read.Batch;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.connector.read.SupportsRuntimeV2Filtering;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** A scan that runs in tasks, and gives a table's rows or their partial aggregates. */
public final class CarbyneScan implements PlannedScan, SupportsRuntimeV2Filtering {
  /** How far Spark's planning of a scan has got. */
  public enum Use {
    /**
     * A logical plan holds the scan, possibly in several places that get different runtime filters.
     */
    SHARED,
    /**
     * Like {@link #SHARED}, after the driver has tried to merge the partial results and has given
     * up.
     */
    SHARED_IN_TASKS,
    /** A single physical node holds the scan, so that node's runtime filter can narrow it. */
    PRIVATE
  }

  private final LeafNode leaf;
  private final StructType columns;
  private final Use use;

  /** Empty unless the splits are grouped by bucket. */
  private final List<Boolean> bucketInKey;

  private volatile LeafNode filtered;
  private @Nullable Size size;

  CarbyneScan(LeafNode leaf, StructType columns) {
    this(leaf, columns, Use.SHARED, List.of());
  }

  private CarbyneScan(LeafNode leaf, StructType columns, Use use, List<Boolean> bucketInKey) {
    this.bucketInKey = bucketInKey;
    this.leaf = leaf;
    this.columns = columns;
    this.use = use;
    this.filtered = leaf;
  }

  public CarbyneScan copyFor(Use other) {
    return new CarbyneScan(leaf, columns, other, bucketInKey);
  }

  /**
   * The same scan, each of whose splits is of one bucket and has a partition key. The flags say
   * which of the key's values are the bucket. The others are 0.
   */
  public CarbyneScan groupedByBucket(List<Boolean> key) {
    return new CarbyneScan(leaf, columns, use, key);
  }

  public boolean mayMergeOnDriver() {
    return use == Use.SHARED;
  }

  @Override
  public LeafNode leaf() {
    return leaf;
  }

  @Override
  public StructType readSchema() {
    return columns;
  }

  @Override
  public synchronized Size estimateStatistics() {
    if (size == null) {
      LeafNode.Estimate estimate = leaf.estimate();
      size = Size.of(estimate.rows(), estimate.bytesPerRow());
    }
    return size;
  }

  /**
   * Returns the columns that accept runtime filters. In partial aggregates, only a key that is a
   * plain column has a column's name.
   */
  @Override
  public NamedReference[] filterAttributes() {
    Set<String> names = new HashSet<>(List.of(columns.fieldNames()));
    return leaf.scan().schema().fields().stream()
        .filter(field -> names.contains(field.name()) && leaf.scan().gainsFromRuntimeKeys(field))
        .map(field -> Expressions.column("`" + field.name().replace("`", "``") + "`"))
        .toArray(NamedReference[]::new);
  }

  /**
   * Applies a runtime filter, unless other nodes may share the scan. Skipping is safe, since the
   * filter only saves work.
   */
  @Override
  public void filter(Predicate[] predicates) {
    if (use == Use.PRIVATE) {
      Predicates translator = new Predicates(leaf.scan().schema());
      filtered =
          SparkTasks.planner()
              .narrow(
                  leaf,
                  Arrays.stream(predicates)
                      .flatMap(predicate -> translator.translate(predicate).stream())
                      .toList());
    }
  }

  @Override
  public Batch toBatch() {
    return new Splits(this, filtered);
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
    return Metrics.of(leaf.scan().statistics().pruning());
  }

  @Override
  public String description() {
    return leaf.describe() + (bucketInKey.isEmpty() ? "" : ", read by bucket");
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof CarbyneScan that
        && leaf.equals(that.leaf)
        && columns.equals(that.columns)
        && use == that.use
        && bucketInKey.equals(that.bucketInKey);
  }

  @Override
  public int hashCode() {
    return Objects.hash(leaf, columns);
  }

  /**
   * The scan as Spark's {@link Batch}. Spark reuses an exchange if the batches beneath it are
   * equal. Equality ignores runtime filters, which Spark compares itself.
   */
  private record Splits(CarbyneScan owner, LeafNode filtered) implements Batch {
    @Override
    public InputPartition[] planInputPartitions() {
      return owner.bucketInKey.isEmpty()
          ? SplitReaders.partitions(filtered)
          : SplitReaders.partitionsByBucket(filtered, owner.bucketInKey);
    }

    @Override
    public PartitionReaderFactory createReaderFactory() {
      return new SplitReaders(owner.columns);
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Splits that
          && owner.leaf.equals(that.owner.leaf)
          && owner.columns.equals(that.owner.columns)
          && owner.bucketInKey.equals(that.owner.bucketInKey);
    }

    @Override
    public int hashCode() {
      return owner.hashCode();
    }
  }
}
