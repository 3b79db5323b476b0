package io.carbyne.core.expr;

import io.carbyne.format.type.Type;
import io.carbyne.format.vector.Batch;
import io.carbyne.format.vector.Vector;
import java.util.List;

/** IS NULL, NOT, AND and OR. */
final class LogicStep extends Step {
  private final Logic operation;

  LogicStep(Logic operation, List<Step> operands) {
    super(Type.BOOLEAN, operands);
    this.operation = operation;
  }

  @Override
  Vector compute(Batch batch) {
    int rows = batch.rowCount();
    Step first = operands.get(0);
    longs.clear();
    long[] out = longs.extend(rows);
    failed.or(first.failed);
    switch (operation) {
      case IS_NULL -> {
        Vector values = first.values();
        for (int row = 0; row < rows; row++) {
          out[row] = values.isNull(row) ? 1 : 0;
        }
      }
      case NOT -> {
        longs.markNullsOf(first.values());
        long[] slots = first.slots();
        for (int row = 0; row < rows; row++) {
          out[row] = slots[row] ^ 1;
        }
      }
      default -> join(first, operands.get(1), operation == Logic.OR ? 1 : 0, out, rows);
    }
    return longs;
  }

  /** The decisive value is the one that settles the result from either side. */
  private void join(Step left, Step right, long decisive, long[] out, int rows) {
    long[] a = left.slots();
    long[] b = right.slots();
    for (int row = 0; row < rows; row++) {
      out[row] = (a[row] & b[row]) | ((a[row] | b[row]) & decisive);
    }
    if (!left.values().hasNulls() && !right.values().hasNulls() && right.failed.isEmpty()) {
      return;
    }
    for (int row = 0; row < rows; row++) {
      boolean leftNull = left.values().isNull(row);
      boolean rightNull = right.values().isNull(row);
      boolean leftDecides = !leftNull && a[row] == decisive;
      if (!leftDecides && right.failed.get(row)) {
        failed.set(row);
      }
      if (leftDecides || (!rightNull && b[row] == decisive)) {
        out[row] = decisive;
      } else if (leftNull || rightNull) {
        longs.markNull(row);
      }
    }
  }
}
