package io.carbyne.trino;

import io.carbyne.core.expr.Arithmetic;
import io.carbyne.core.expr.ExactTypes;
import io.carbyne.core.expr.Expr;
import io.carbyne.format.type.Field;
import io.trino.spi.connector.ColumnHandle;

/** A column that a scan returns to Trino. Trino sends it to the workers as JSON. */
sealed interface TrinoColumn extends ColumnHandle permits ColumnPath, ComputedColumn {
  /** The name and the type that Trino sees. */
  Field field();

  /** The expression that computes the column from the output of the core's plan. */
  Expr expr();

  /**
   * Returns the expression without any cast to a wider integer. Trino adds such casts to join keys,
   * and the stored column's statistics and filters still apply to those keys.
   */
  default Expr unwidened() {
    Expr value = expr();
    while (isWidening(value)) {
      value = value.operands().getFirst();
    }
    return value;
  }

  static boolean isWidening(Expr expr) {
    return expr.calls(Arithmetic.CAST)
        && ExactTypes.isInteger(expr.type())
        && ExactTypes.holdsUnchanged(expr.type(), expr.operands().getFirst().type());
  }
}
