package io.carbyne.spark.aggregate;

import io.carbyne.core.aggregate.AggregateSplit;
import io.carbyne.core.aggregate.PartialResults;
import io.carbyne.core.connect.task.ResultLimit;
import io.carbyne.core.preaggregate.AggregateScan;
import io.carbyne.spark.data.Scala;
import io.carbyne.spark.data.Serialized;
import io.carbyne.spark.data.SparkLimits;
import io.carbyne.spark.data.SparkTasks;
import io.carbyne.spark.read.PartialScan;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2ScanRelation;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.metric.SQLMetrics;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/**
 * Gathers a scan's partial results, in one job or in none, and finishes the query on the driver. If
 * they turn out to be many, it runs the query as Spark would have planned it.
 */
public final class MergeOnDriverExec extends SparkPlan {
  private static final long serialVersionUID = 1;
  private static final String OUTPUT_ROWS = "numOutputRows";
  private static final String ROWS_SCANNED = "rows scanned";
  private static final String BYTES_READ = "bytes read";

  /** The share of the driver's heap that the rows of a result, or of a sort, may take. */
  private static final int HEAP_SHARE = 8;

  /** The most groups that the driver holds as Spark's rows, where the estimate was too low. */
  private static final long MAX_ROWS = 5 * MergeOnDriver.FEW_PARTIALS;

  /**
   * Keeps Catalyst from taking the plan for a child.
   *
   * @param keepsFew whether groups can stream through it, with a limit on the rows kept
   */
  public record Query(LogicalPlan plan, boolean keepsFew) {}

  private final transient Query query;
  private final Seq<Attribute> output;
  private final Map<String, SQLMetric> metrics = new HashMap<>();

  public MergeOnDriverExec(Query query) {
    this.query = query;
    this.output = query.plan.output();
  }

  private DataSourceV2ScanRelation relation() {
    return (DataSourceV2ScanRelation) query.plan.collectLeaves().head();
  }

  @Override
  public InternalRow[] executeCollect() {
    return onDriver(Long.MAX_VALUE)
        .map(rows -> rows.toArray(InternalRow[]::new))
        .orElseGet(() -> inTasks().executeCollect());
  }

  @Override
  public InternalRow[] executeTake(int limit) {
    return onDriver(Long.MAX_VALUE)
        .map(rows -> rows.stream().limit(limit).toArray(InternalRow[]::new))
        .orElseGet(() -> inTasks().executeTake(limit));
  }

  @Override
  public RDD<InternalRow> doExecute() {
    return onDriver(SparkLimits.bytesToTask(sparkContext()))
        .map(rows -> context().parallelize(rows, 1).rdd())
        .orElseGet(() -> inTasks().execute());
  }

  private JavaSparkContext context() {
    return JavaSparkContext.fromSparkContext(sparkContext());
  }

  /** Empty if the partial results are too many, or the rows take more than some bytes. */
  private Optional<List<InternalRow>> onDriver(long maxBytes) {
    AggregateScan scan = ((PartialScan) relation().scan()).scan();
    List<PartialResults> parts = scan.orFromRows(this::gather);
    metric(ROWS_SCANNED).add(parts.stream().mapToLong(PartialResults::rowsScanned).sum());
    metric(BYTES_READ).add(parts.stream().mapToLong(PartialResults::bytesRead).sum());
    Optional<List<InternalRow>> rows = Optional.empty();
    if (parts.stream().allMatch(PartialResults::complete)) {
      PartialResults.Merged merged = PartialResults.merge(parts, scan.aggregation());
      if (merged.rowCount() <= MAX_ROWS || (query.keepsFew && merged.distinct())) {
        long room = Math.min(maxBytes, Runtime.getRuntime().maxMemory() / HEAP_SHARE);
        rows = new DriverRows(merged, room).of(query.plan);
        rows.ifPresent(found -> metric(OUTPUT_ROWS).add(found.size()));
      }
    }
    String execution = sparkContext().getLocalProperty(SQLExecution.EXECUTION_ID_KEY());
    SQLMetrics.postDriverMetricUpdates(sparkContext(), execution, metrics().values().toSeq());
    return rows;
  }

  private List<PartialResults> gather(AggregateScan scan) {
    boolean little = scan.isLittle();
    List<AggregateSplit> splits = scan.splits(little ? 1 : context().defaultParallelism());
    long heap = SparkLimits.taskHeap(sparkContext());
    if (little || splits.isEmpty()) {
      long allowance = ResultLimit.ofHeap().shareOf(splits.size());
      return splits.stream().map(split -> PartialResults.of(split, allowance, heap)).toList();
    }
    long allowance = SparkLimits.results(sparkContext()).shareOf(splits.size());
    return SparkTasks.unwrapping(
        () ->
            Serialized.collect(
                Serialized.parallelize(context(), splits, splits.size())
                    .map(split -> PartialResults.of(split, allowance, heap))));
  }

  private SparkPlan inTasks() {
    relation().setTagValue(MergeOnDriver.MANY, true);
    return QueryExecution.prepareExecutedPlan(session(), query.plan);
  }

  @Override
  public synchronized scala.collection.immutable.Map<String, SQLMetric> metrics() {
    if (metrics.isEmpty()) {
      metrics.put(OUTPUT_ROWS, SQLMetrics.createMetric(sparkContext(), "number of output rows"));
      metrics.put(ROWS_SCANNED, SQLMetrics.createMetric(sparkContext(), ROWS_SCANNED));
      metrics.put(BYTES_READ, SQLMetrics.createMetric(sparkContext(), BYTES_READ));
    }
    return Scala.map(metrics);
  }

  private SQLMetric metric(String name) {
    return metrics().apply(name);
  }

  @Override
  public AttributeSet producedAttributes() {
    return outputSet();
  }

  @Override
  public Seq<Attribute> output() {
    return output;
  }

  @Override
  public scala.collection.Iterator<Object> stringArgs() {
    return Scala.<Object>seq(List.of(output, relation().scan().description())).iterator();
  }

  @Override
  public SparkPlan doCanonicalize() {
    return new MergeOnDriverExec(new Query(query.plan.canonicalized(), query.keepsFew));
  }

  @Override
  public int productArity() {
    return 1;
  }

  @Override
  public Object productElement(int index) {
    return query;
  }

  @Override
  public boolean canEqual(Object other) {
    return other instanceof MergeOnDriverExec;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof MergeOnDriverExec that && Objects.equals(query, that.query);
  }

  @Override
  public int hashCode() {
    return Objects.hashCode(query);
  }

  @Override
  public Seq<SparkPlan> children() {
    return Scala.seq(List.of());
  }

  @Override
  public SparkPlan withNewChildrenInternal(IndexedSeq<SparkPlan> children) {
    return this;
  }
}
