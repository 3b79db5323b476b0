package io.carbyne.spark.catalyst.exec;

import io.carbyne.core.plan.Plan;
import io.carbyne.spark.catalyst.shim.Scala;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.connector.metric.CustomTaskMetric;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2ScanRelation;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.metric.SQLMetrics;
import org.jspecify.annotations.Nullable;
import scala.collection.Iterator;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/**
 * A leaf of Spark's physical plan that runs some steps over one scan as a plan of the core. The odd
 * members stand in for what Scala would generate.
 */
public abstract class CorePlanExec extends SparkPlan {
  private static final long serialVersionUID = 1;
  static final String OUTPUT_ROWS = "numOutputRows";
  static final String ROWS_SCANNED = "rows scanned";
  static final String BYTES_READ = "bytes read";

  /** One query in both forms. Wrapping Catalyst's keeps Catalyst from taking it for a child. */
  public record Query(LogicalPlan catalyst, Plan core) {
    Query canonicalized() {
      return new Query(catalyst.canonicalized(), core);
    }
  }

  final transient Query query;
  private final Seq<Attribute> output;
  private final Map<String, SQLMetric> metrics = new HashMap<>();

  CorePlanExec(Query query) {
    this.query = query;
    this.output = query.catalyst.output();
  }

  final DataSourceV2ScanRelation relation() {
    return (DataSourceV2ScanRelation) query.catalyst.collectLeaves().head();
  }

  @Override
  public synchronized scala.collection.immutable.Map<String, SQLMetric> metrics() {
    if (metrics.isEmpty()) {
      metrics.put(OUTPUT_ROWS, SQLMetrics.createMetric(sparkContext(), "number of output rows"));
      metrics.put(ROWS_SCANNED, SQLMetrics.createMetric(sparkContext(), ROWS_SCANNED));
      metrics.put(BYTES_READ, SQLMetrics.createMetric(sparkContext(), BYTES_READ));
      for (CustomTaskMetric figure : pruning()) {
        metrics.put(figure.name(), SQLMetrics.createMetric(sparkContext(), figure.name()));
      }
    }
    return Scala.map(metrics);
  }

  /** What the scan reads and skips. A copy that Spark has sent to a task no longer knows. */
  private List<CustomTaskMetric> pruning() {
    return query == null ? List.of() : List.of(relation().scan().reportDriverMetrics());
  }

  /** Shows in Spark's UI the figures that the driver has. */
  final void postDriverMetrics() {
    pruning().forEach(figure -> metric(figure.name()).set(figure.value()));
    String execution = sparkContext().getLocalProperty(SQLExecution.EXECUTION_ID_KEY());
    SQLMetrics.postDriverMetricUpdates(sparkContext(), execution, metrics().values().toSeq());
  }

  final SQLMetric metric(String name) {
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
  public Iterator<Object> stringArgs() {
    return Scala.<Object>seq(List.of(output, relation().scan().description())).iterator();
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
    return getClass().isInstance(other);
  }

  @Override
  public final boolean equals(@Nullable Object other) {
    return other instanceof CorePlanExec that
        && canEqual(that)
        && Objects.equals(catalystPlan(), that.catalystPlan());
  }

  @Override
  public final int hashCode() {
    return Objects.hashCode(catalystPlan());
  }

  @Override
  public Seq<SparkPlan> children() {
    return Scala.seq(List.of());
  }

  @Override
  public SparkPlan withNewChildrenInternal(IndexedSeq<SparkPlan> children) {
    return this;
  }

  /** A copy that Spark has sent to a task has no plan. */
  private @Nullable LogicalPlan catalystPlan() {
    return query == null ? null : query.catalyst;
  }
}
