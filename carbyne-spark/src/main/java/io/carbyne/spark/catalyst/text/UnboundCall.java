package io.carbyne.spark.catalyst.text;

import org.apache.spark.sql.catalyst.expressions.ApplyFunctionExpression;
import org.apache.spark.sql.catalyst.expressions.Expression;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/**
 * A call of {@link UnboundTextMatch}. It reports itself as unresolved, since Spark would otherwise
 * treat it as a constant and rewrite the query around it before its columns are known.
 */
public final class UnboundCall extends ApplyFunctionExpression {
  private static final long serialVersionUID = 1;

  public UnboundCall(UnboundTextMatch function, Seq<Expression> arguments) {
    super(function, arguments);
  }

  @Override
  public UnboundTextMatch function() {
    return (UnboundTextMatch) super.function();
  }

  boolean hasResolvedArguments() {
    return childrenResolved() && checkInputDataTypes().isSuccess();
  }

  @Override
  public boolean resolved() {
    return false;
  }

  @Override
  public String prettyName() {
    return name();
  }

  @Override
  public Expression withNewChildrenInternal(IndexedSeq<Expression> arguments) {
    return new UnboundCall(function(), arguments);
  }
}
