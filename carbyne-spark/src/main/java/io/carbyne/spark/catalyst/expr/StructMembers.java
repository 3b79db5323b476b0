package io.carbyne.spark.catalyst.expr;

import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetStructField;

/** Follows a chain of struct members, such as {@code a.b.c}, to the column that holds them. */
public final class StructMembers {
  private StructMembers() {}

  /**
   * Returns the column that an expression is, or is a member of. Any other expression gives empty.
   */
  public static Optional<Attribute> columnOf(Expression expression) {
    if (expression instanceof GetStructField member) {
      return columnOf(member.child());
    }
    return expression instanceof Attribute column ? Optional.of(column) : Optional.empty();
  }
}
