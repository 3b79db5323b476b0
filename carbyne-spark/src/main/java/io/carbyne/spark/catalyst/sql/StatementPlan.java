package io.carbyne.spark.catalyst.sql;

import io.carbyne.spark.catalyst.shim.Scala;
import io.carbyne.spark.command.Statement;
import java.util.List;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.apache.spark.sql.catalyst.types.DataTypeUtils;
import org.apache.spark.sql.execution.command.RunnableCommand;
import scala.Enumeration;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/**
 * Wraps a statement as a node of Spark's plans. The oddly named members replace those that Scala
 * would generate.
 */
final class StatementPlan extends LogicalPlan implements RunnableCommand {
  private final Statement statement;
  private final Seq<Attribute> output;

  StatementPlan(Statement statement) {
    this.statement = statement;
    this.output = Scala.seq(Scala.list(DataTypeUtils.toAttributes(statement.columns())));
  }

  @Override
  public Seq<Row> run(SparkSession spark) {
    return Scala.seq(statement.run(spark));
  }

  @Override
  public Seq<Attribute> output() {
    return output;
  }

  @Override
  public String nodeName() {
    return statement.getClass().getSimpleName();
  }

  @Override
  public Seq<LogicalPlan> children() {
    return Scala.seq(List.of());
  }

  @Override
  public LogicalPlan withNewChildrenInternal(IndexedSeq<LogicalPlan> children) {
    return this;
  }

  @Override
  public LogicalPlan clone() {
    return this;
  }

  @Override
  public org.apache.spark.sql.catalyst.plans.logical.Statistics stats() {
    return RunnableCommand.super.stats();
  }

  @Override
  public Seq<Enumeration.Value> nodePatterns() {
    return Scala.seq(List.of(TreePattern.COMMAND()));
  }

  @Override
  public void org$apache$spark$sql$catalyst$plans$logical$Command$_setter_$nodePatterns_$eq(
      Seq<Enumeration.Value> patterns) {}

  @Override
  public int productArity() {
    return 0;
  }

  @Override
  public Object productElement(int index) {
    throw new IndexOutOfBoundsException(index);
  }

  @Override
  public boolean canEqual(Object other) {
    return other == this;
  }
}
