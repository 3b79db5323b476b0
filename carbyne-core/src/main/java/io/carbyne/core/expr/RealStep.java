package io.carbyne.core.expr;

import io.carbyne.format.type.Kind;
import io.carbyne.format.type.Layout;
import io.carbyne.format.type.Type;
import io.carbyne.format.vector.Batch;
import io.carbyne.format.vector.LongVector;
import io.carbyne.format.vector.Vector;
import java.util.List;

/**
 * Arithmetic whose result is a float or double. Floats are worked on as doubles, since rounding
 * such a sum or product to a float gives what float arithmetic does.
 */
final class RealStep extends Step {
  /** Digits and powers of ten up to these are doubles, so their quotient is rounded only once. */
  private static final long EXACT_DIGITS = 1L << 52;

  private static final int EXACT_SCALE = 22;

  private final Arithmetic operation;
  private double[] left = {};
  private double[] right = {};

  RealStep(Arithmetic operation, Type type, List<Step> operands) {
    super(type, operands);
    this.operation = operation;
  }

  @Override
  Vector compute(Batch batch) {
    int rows = batch.rowCount();
    long[] out = startStrict(rows);
    if (left.length < rows) {
      left = new double[rows];
      right = new double[rows];
    }
    read(operands.get(0), left, rows);
    if (operands.size() > 1) {
      read(operands.get(1), right, rows);
    }
    combine(left, right, rows);
    boolean single = type.kind() == Kind.FLOAT;
    for (int row = 0; row < rows; row++) {
      out[row] =
          single
              ? Float.floatToRawIntBits((float) left[row])
              : Double.doubleToRawLongBits(left[row]);
    }
    return longs;
  }

  private void combine(double[] a, double[] b, int rows) {
    switch (operation) {
      case ADD, SUBTRACT -> {
        double sign = operation == Arithmetic.ADD ? 1 : -1;
        for (int row = 0; row < rows; row++) {
          a[row] += sign * b[row];
        }
      }
      case MULTIPLY -> {
        for (int row = 0; row < rows; row++) {
          a[row] *= b[row];
        }
      }
      case DIVIDE -> {
        for (int row = 0; row < rows; row++) {
          a[row] /= b[row];
          if (b[row] == 0 && !longs.isNull(row)) {
            failed.set(row);
          }
        }
      }
      default -> {}
    }
  }

  private void read(Step operand, double[] into, int rows) {
    if (operand.type.kind() == Kind.DECIMAL) {
      readDecimals(operand, into, rows);
      return;
    }
    long[] slots = operand.slots();
    Layout layout = operand.type.layout();
    if (layout == Layout.DOUBLE_BITS) {
      for (int row = 0; row < rows; row++) {
        into[row] = Double.longBitsToDouble(slots[row]);
      }
    } else if (layout == Layout.FLOAT_BITS) {
      for (int row = 0; row < rows; row++) {
        into[row] = Float.intBitsToFloat((int) slots[row]);
      }
    } else {
      boolean single = type.kind() == Kind.FLOAT;
      for (int row = 0; row < rows; row++) {
        into[row] = single ? (float) slots[row] : (double) slots[row];
      }
    }
  }

  private void readDecimals(Step operand, double[] into, int rows) {
    int scale = operand.type.scale();
    LongVector digits = scale <= EXACT_SCALE ? operand.asLongs() : null;
    double divisor = Math.pow(10, scale);
    for (int row = 0; row < rows; row++) {
      if (digits != null && digits.get(row) > -EXACT_DIGITS && digits.get(row) < EXACT_DIGITS) {
        into[row] = digits.get(row) / divisor;
      } else if (!longs.isNull(row)) {
        into[row] = Digits.decimal(operand.values(), row, scale).doubleValue();
      }
    }
  }
}
