package io.carbyne.spark.catalyst.expr;

import io.carbyne.spark.catalyst.shim.Scala;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import scala.Option;

/** Names expressions. Java cannot use the default arguments of Scala's constructor. */
public final class Aliases {
  private Aliases() {}

  /** A new column. */
  public static Alias of(Expression value, String name) {
    return new Alias(
        value,
        name,
        NamedExpression.newExprId(),
        Scala.seq(List.of()),
        Option.empty(),
        Scala.seq(List.of()));
  }

  /** A value in the place of a column that other expressions already refer to. */
  public static Alias as(Expression value, NamedExpression column) {
    return new Alias(
        value,
        column.name(),
        column.exprId(),
        column.qualifier(),
        Option.empty(),
        Scala.seq(List.of()));
  }
}
