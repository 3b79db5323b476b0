package io.carbyne.spark.catalyst.write;

import io.carbyne.core.meta.TableDefinition;
import io.carbyne.format.type.Field;
import io.carbyne.spark.catalyst.shim.Scala;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.SparkStrategy;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/**
 * Gives each task of a write to a clustered table one of its {@link ClusterCells}. The odd members
 * stand in for what Scala would generate.
 */
public final class ShuffleByCell extends LogicalPlan {
  /**
   * How the rows are shared out.
   *
   * @param positions where each of the columns is in a row
   * @param tasks how many the user has asked for, or 0
   * @param taskBytes about how many bytes of rows one task should get at most
   */
  record Spec(List<Field> columns, List<Integer> positions, int tasks, long taskBytes)
      implements Serializable {
    @Override
    public String toString() {
      return columns.stream().map(Field::name).toList().toString();
    }
  }

  /** Plans the node. */
  public static final class Strategy extends SparkStrategy {
    @Override
    public Seq<SparkPlan> apply(LogicalPlan plan) {
      return Scala.seq(
          plan instanceof ShuffleByCell shuffle
              ? List.of(new ShuffleByCellExec(shuffle.spec, planLater(shuffle.child)))
              : List.<SparkPlan>of());
    }
  }

  private final Spec spec;
  private final LogicalPlan child;

  /** Catalyst copies a node through this, from the elements of its product. */
  public ShuffleByCell(Spec spec, LogicalPlan child) {
    this.spec = spec;
    this.child = child;
  }

  /** Shuffles by those cluster columns that vary, which are given by id. */
  static LogicalPlan of(
      TableDefinition table, Map<Integer, Expression> varying, long taskBytes, LogicalPlan rows) {
    List<Field> columns =
        table.clusterColumns().stream().filter(column -> varying.containsKey(column.id())).toList();
    List<Expression> output = new ArrayList<>(Scala.list(rows.output()));
    List<Integer> positions =
        columns.stream().map(column -> output.indexOf(varying.get(column.id()))).toList();
    return columns.isEmpty()
        ? rows
        : new ShuffleByCell(
            new Spec(columns, positions, table.properties().globalSortPartitions(), taskBytes),
            rows);
  }

  @Override
  public Seq<Attribute> output() {
    return child.output();
  }

  /** Every column counts as used, so that none is pruned and the positions stay right. */
  @Override
  public AttributeSet references() {
    return child.outputSet();
  }

  @Override
  public Seq<LogicalPlan> children() {
    return Scala.seq(List.of(child));
  }

  @Override
  public LogicalPlan withNewChildrenInternal(IndexedSeq<LogicalPlan> children) {
    return new ShuffleByCell(spec, children.head());
  }

  @Override
  public int productArity() {
    return 2;
  }

  @Override
  public Object productElement(int index) {
    return List.of(spec, child).get(index);
  }

  @Override
  public boolean canEqual(Object other) {
    return other instanceof ShuffleByCell;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ShuffleByCell that
        && spec.equals(that.spec)
        && child.equals(that.child);
  }

  @Override
  public int hashCode() {
    return Objects.hash(spec, child);
  }
}
