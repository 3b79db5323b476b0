package io.carbyne.core.expr;

import io.carbyne.format.type.Kind;
import io.carbyne.format.type.Layout;
import io.carbyne.format.type.Type;
import io.carbyne.format.vector.Batch;
import io.carbyne.format.vector.LongVector;
import io.carbyne.format.vector.Vector;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Arithmetic on integers and decimals. It runs unchecked on scaled longs when the sizes of a
 * batch's operands rule out overflow, and on BigDecimal otherwise.
 */
final class ExactStep extends Step {
  /** Far enough below the largest long that a double's rounding cannot matter. */
  private static final double SAFE = 0x1.fp62;

  private final Arithmetic operation;
  private final Step left;
  private final Step right;
  private final long largest;
  private final long smallest;

  ExactStep(Arithmetic operation, Type type, List<Step> operands) {
    super(type, operands);
    this.operation = operation;
    left = operands.get(0);
    right = operands.get(operands.size() - 1);
    largest = ExactTypes.largest(type).min(BigInteger.valueOf(Long.MAX_VALUE)).longValue();
    smallest = type.kind() == Kind.DECIMAL ? -largest : ~largest;
  }

  @Override
  Vector compute(Batch batch) {
    int rows = batch.rowCount();
    long[] out = startStrict(rows);
    LongVector a = left.asLongs();
    LongVector b = right.asLongs();
    return a != null && b != null && computeOnLongs(a, b, out, rows)
        ? longs
        : computeSlowly(out, rows);
  }

  private boolean computeOnLongs(LongVector a, LongVector b, long[] out, int rows) {
    int scale = left.type.scale();
    double reach = Digits.maxMagnitude(a);
    switch (operation) {
      case ADD, SUBTRACT -> {
        scale = Math.max(scale, right.type.scale());
        double up = Math.pow(10, scale - left.type.scale());
        double otherUp = Math.pow(10, scale - right.type.scale());
        reach = reach * up + Digits.maxMagnitude(b) * otherUp;
        add(
            a.values(),
            (long) up,
            b.values(),
            (long) (operation == Arithmetic.ADD ? otherUp : -otherUp),
            out,
            rows);
      }
      case MULTIPLY -> {
        scale += right.type.scale();
        reach *= Digits.maxMagnitude(b);
        multiply(a.values(), b.values(), out, rows);
      }
      case QUOTIENT, REMAINDER -> {
        divide(a.values(), b.values(), out, rows);
        return true;
      }

      case DIVIDE -> {
        int places = type.scale() + right.type.scale() - scale;
        reach *= Math.pow(10, places);
        if (type.kind() != Kind.DECIMAL
            || places < 0
            || Math.max(reach, Digits.maxMagnitude(b)) > SAFE) {
          return false;
        }
        divideHalfUp(a.values(), (long) Math.pow(10, places), b.values(), out, rows);
        scale = type.scale();
      }
      case CAST -> System.arraycopy(a.values(), 0, out, 0, rows);
    }
    return rescale(out, rows, type.scale() - scale, reach);
  }

  private static void add(long[] a, long up, long[] b, long otherUp, long[] out, int rows) {
    for (int row = 0; row < rows; row++) {
      out[row] = a[row] * up + b[row] * otherUp;
    }
  }

  private static void multiply(long[] a, long[] b, long[] out, int rows) {
    for (int row = 0; row < rows; row++) {
      out[row] = a[row] * b[row];
    }
  }

  private void divide(long[] a, long[] b, long[] out, int rows) {
    boolean quotient = operation == Arithmetic.QUOTIENT;
    for (int row = 0; row < rows; row++) {
      if (b[row] == 0 || (quotient && b[row] == -1 && a[row] == Long.MIN_VALUE)) {
        fail(out, row);
      } else {
        out[row] = quotient ? a[row] / b[row] : a[row] % b[row];
      }
    }
  }

  private void divideHalfUp(long[] a, long up, long[] b, long[] out, int rows) {
    for (int row = 0; row < rows; row++) {
      if (b[row] == 0) {
        fail(out, row);
        continue;
      }
      long dividend = a[row] * up;
      long quotient = dividend / b[row];
      long rest = Math.abs(dividend - quotient * b[row]);
      out[row] =
          rest < Math.abs(b[row]) - rest
              ? quotient
              : quotient + Long.signum(dividend) * (long) Long.signum(b[row]);
    }
  }

  /** Moves the point, and checks the type's range. False if a long may have overflowed. */
  private boolean rescale(long[] out, int rows, int places, double reach) {
    double scaledReach = reach * Math.pow(10, places) + 1;
    if (Math.max(reach, scaledReach) > SAFE || -places > Type.MAX_LONG_DIGITS) {
      return false;
    }
    long factor = (long) Math.pow(10, Math.abs(places));
    if (places > 0) {
      add(out, factor, out, 0, out, rows);
    } else if (places < 0) {
      long half = type.kind() == Kind.DECIMAL ? factor / 2 : factor;
      for (int row = 0; row < rows; row++) {
        long truncated = out[row] / factor;
        out[row] =
            truncated
                + (Math.abs(out[row] - truncated * factor) >= half ? Long.signum(out[row]) : 0);
      }
    }
    if (scaledReach > largest / 2.0) {
      for (int row = 0; row < rows; row++) {
        if (out[row] < smallest || out[row] > largest) {
          fail(out, row);
        }
      }
    }
    return true;
  }

  private void fail(long[] out, int row) {
    out[row] = 0;
    if (!longs.isNull(row)) {
      failed.set(row);
    }
  }

  private Vector computeSlowly(long[] out, int rows) {
    boolean wide = type.layout() == Layout.WIDE_DECIMAL;
    bytes.clear();
    for (int row = 0; row < rows; row++) {
      BigInteger digits = longs.isNull(row) ? BigInteger.ZERO : digits(row);
      if (digits == null || !ExactTypes.holds(type, digits)) {
        failed.set(row);
        digits = BigInteger.ZERO;
      }
      out[row] = digits.longValue();
      if (wide) {
        Digits.appendWide(bytes, digits.shiftRight(Long.SIZE).longValue(), out[row]);
      }
    }
    if (!wide) {
      return longs;
    }
    bytes.markNullsOf(longs);
    return bytes;
  }

  private @Nullable BigInteger digits(int row) {
    BigDecimal a = Digits.decimal(left.values(), row, left.type.scale());
    BigDecimal b = Digits.decimal(right.values(), row, right.type.scale());
    RoundingMode rounding = type.kind() == Kind.DECIMAL ? RoundingMode.HALF_UP : RoundingMode.DOWN;
    BigDecimal exact =
        switch (operation) {
          case ADD -> a.add(b);
          case SUBTRACT -> a.subtract(b);
          case MULTIPLY -> a.multiply(b);
          case DIVIDE -> b.signum() == 0 ? null : a.divide(b, type.scale(), rounding);

          default -> a;
        };
    return exact == null ? null : exact.setScale(type.scale(), rounding).unscaledValue();
  }
}
