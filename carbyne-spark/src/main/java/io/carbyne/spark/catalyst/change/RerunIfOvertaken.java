package io.carbyne.spark.catalyst.change;

import io.carbyne.spark.catalyst.shim.Scala;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.datasources.v2.V2CommandExec;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/** Runs a write as Spark planned it, and then its other {@link Attempts} if they are needed. */
final class RerunIfOvertaken extends V2CommandExec {
  private static final long serialVersionUID = 1;

  private final SparkPlan first;
  private final transient Attempts attempts;

  RerunIfOvertaken(SparkPlan first, Attempts attempts) {
    this.first = first;
    this.attempts = attempts;
  }

  @Override
  public Seq<InternalRow> run() {
    attempts.run(session(), first::executeCollect);
    return Scala.seq(List.of());
  }

  @Override
  public Seq<Attribute> output() {
    return Scala.seq(List.of());
  }

  @Override
  public Seq<SparkPlan> children() {
    return Scala.seq(List.of(first));
  }

  @Override
  public SparkPlan withNewChildrenInternal(IndexedSeq<SparkPlan> children) {
    return new RerunIfOvertaken(children.head(), attempts);
  }

  @Override
  public SparkPlan clone() {
    SparkPlan copy = new RerunIfOvertaken(first.clone(), attempts);
    copy.copyTagsFrom(this);
    return copy;
  }

  @Override
  public int productArity() {
    return 1;
  }

  @Override
  public Object productElement(int index) {
    return List.of(first).get(index);
  }

  @Override
  public boolean canEqual(Object other) {
    return other == this;
  }
}
