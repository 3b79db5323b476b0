package io.carbyne.core.expr;

import io.carbyne.format.type.Kind;
import io.carbyne.format.type.Layout;
import io.carbyne.format.type.Type;
import io.carbyne.format.vector.Batch;
import io.carbyne.format.vector.Vector;
import java.math.BigInteger;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/** The absolute value of a number, in the number's own type. */
public enum Abs implements ScalarFunction {
  ABS;

  @Override
  public Set<String> sqlNames() {
    return Set.of("abs");
  }

  @Override
  public boolean accepts(Type result, List<Expr> operands) {
    return operands.size() == 1
        && operands.get(0).type().equals(result)
        && ExactTypes.isNumber(result);
  }

  /** The smallest value of an integer type has no opposite in that type. */
  @Override
  public boolean canFail(Expr.Call call) {
    return ExactTypes.isInteger(call.type());
  }

  @Override
  public double maxMagnitude(double[] operands) {
    return operands[0];
  }

  @Override
  public Step newStep(Expr.Call call, Function<Expr, Step> operands) {
    return new AbsStep(call.type(), operands.apply(call.operand(0)));
  }

  private static final class AbsStep extends Step {
    private final Step input;

    AbsStep(Type type, Step input) {
      super(type, List.of(input));
      this.input = input;
    }

    @Override
    Vector compute(Batch batch) {
      int rows = batch.rowCount();
      long[] out = startStrict(rows);
      if (type.layout() == Layout.WIDE_DECIMAL) {
        return ofWideDecimals(rows);
      }
      long[] in = input.slots();
      if (type.layout() != Layout.INTEGRAL) {
        long allButSign = type.kind() == Kind.FLOAT ? Integer.MAX_VALUE : Long.MAX_VALUE;
        for (int row = 0; row < rows; row++) {
          out[row] = in[row] & allButSign;
        }
        return longs;
      }
      long largest = ExactTypes.largest(type).longValueExact();
      for (int row = 0; row < rows; row++) {
        out[row] = Math.abs(in[row]);
        if (in[row] < -largest && !longs.isNull(row)) {
          failed.set(row);
        }
      }
      return longs;
    }

    private Vector ofWideDecimals(int rows) {
      bytes.clear();
      for (int row = 0; row < rows; row++) {
        BigInteger digits =
            longs.isNull(row)
                ? BigInteger.ZERO
                : Digits.decimal(input.values(), row, 0).unscaledValue().abs();
        Digits.appendWide(bytes, digits.shiftRight(Long.SIZE).longValue(), digits.longValue());
      }
      bytes.markNullsOf(longs);
      return bytes;
    }
  }
}
