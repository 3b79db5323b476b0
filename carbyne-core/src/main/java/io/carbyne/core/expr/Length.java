package io.carbyne.core.expr;

import io.carbyne.format.type.Type;
import io.carbyne.format.vector.Batch;
import io.carbyne.format.vector.BytesVector;
import io.carbyne.format.vector.Vector;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/** The number of characters in a string. */
public enum Length implements ScalarFunction {
  LENGTH;

  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long HIGH_BITS = 0x8080808080808080L;

  @Override
  public Set<String> sqlNames() {
    return Set.of("length", "len", "char_length", "character_length");
  }

  @Override
  public boolean accepts(Type result, List<Expr> operands) {
    return operands.size() == 1
        && operands.get(0).type().equals(Type.STRING)
        && (result.equals(Type.INT) || result.equals(Type.BIGINT));
  }

  @Override
  public double maxMagnitude(double[] operands) {
    return Integer.MAX_VALUE;
  }

  @Override
  public Step newStep(Expr.Call call, Function<Expr, Step> operands) {
    Step input = operands.apply(call.operand(0));
    return new Step(call.type(), List.of(input)) {
      @Override
      Vector compute(Batch batch) {
        long[] out = startStrict(batch.rowCount());
        BytesVector strings = input.asBytes();
        for (int row = 0; row < batch.rowCount(); row++) {
          out[row] =
              longs.isNull(row)
                  ? 0
                  : characters(strings.data(), strings.start(row), strings.end(row));
        }
        return longs;
      }
    };
  }

  private static int characters(byte[] utf8, int from, int to) {
    int count = 0;
    for (int at = from; at < to; ) {
      boolean eightAscii = to - at >= Long.BYTES && ((long) WORDS.get(utf8, at) & HIGH_BITS) == 0;
      count += eightAscii ? Long.BYTES : 1;
      at += eightAscii ? Long.BYTES : width(utf8[at] & 0xFF);
    }
    return count;
  }

  /**
   * A byte that cannot start a character counts as one, as in Spark. Trino leaves that undefined.
   */
  private static int width(int first) {
    return (first < 0xC2 || first > 0xF4) ? 1 : first < 0xE0 ? 2 : first < 0xF0 ? 3 : 4;
  }
}
