package io.carbyne.trino;

import io.carbyne.core.expr.Arithmetic;
import io.carbyne.core.expr.ExactTypes;
import io.carbyne.core.expr.Expr;
import io.carbyne.format.type.Field;
import io.trino.spi.connector.ColumnHandle;

/** A column that a scan gives to Trino. It travels to the workers, as JSON. */
sealed interface TrinoColumn extends ColumnHandle permits ColumnPath, ComputedColumn {
  /** The name and the type that Trino sees. */
  Field field();

  /** The column's value, over the output of the core's plan. */
  Expr expr();

  /**
   * The value without a cast to a wider integer. Trino puts such casts on the keys of joins, whose
   * statistics and filters are still those of the stored column.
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
