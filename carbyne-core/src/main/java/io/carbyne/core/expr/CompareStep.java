package io.carbyne.core.expr;

import io.carbyne.format.filter.Operator;
import io.carbyne.format.type.Layout;
import io.carbyne.format.type.OrderKeys;
import io.carbyne.format.type.Type;
import io.carbyne.format.vector.Batch;
import io.carbyne.format.vector.BytesVector;
import io.carbyne.format.vector.DictionaryVector;
import io.carbyne.format.vector.FlatBytesVector;
import io.carbyne.format.vector.LongVector;
import io.carbyne.format.vector.Vector;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Compares two values in the order that filters and statistics use. */
final class CompareStep extends Step {
  private final long ifLess;
  private final long ifEqual;
  private final long ifGreater;

  // For a dictionary against one value, the outcome for each code.
  private @Nullable FlatBytesVector dictionary;
  private @Nullable FlatBytesVector single;
  private byte[] outcomes = {};

  CompareStep(Operator operator, List<Step> operands) {
    super(Type.BOOLEAN, operands);
    ifLess = operator.accepts(-1) ? 1 : 0;
    ifEqual = operator.accepts(0) ? 1 : 0;
    ifGreater = operator.accepts(1) ? 1 : 0;
  }

  @Override
  Vector compute(Batch batch) {
    int rows = batch.rowCount();
    long[] out = startStrict(rows);
    Step left = operands.get(0);
    Step right = operands.get(1);
    if (left.values() instanceof LongVector && right.values() instanceof LongVector) {
      compareLongs(left.slots(), right.slots(), left.type.layout(), out, rows);
    } else if (left.values() instanceof DictionaryVector coded
        && right.values() instanceof DictionaryVector constant
        && constant.dictionary().size() == 1) {
      compareCodes(coded, constant.dictionary(), out, rows);
    } else {
      BytesVector a = left.asBytes();
      BytesVector b = right.asBytes();
      for (int row = 0; row < rows; row++) {
        out[row] = longs.isNull(row) ? 0 : outcome(a.compare(row, b, row), 0);
      }
    }
    return longs;
  }

  private void compareLongs(long[] a, long[] b, Layout layout, long[] out, int rows) {
    if (layout == Layout.FLOAT_BITS || layout == Layout.DOUBLE_BITS) {
      for (int row = 0; row < rows; row++) {
        out[row] = outcome(OrderKeys.of(a[row], layout), OrderKeys.of(b[row], layout));
      }
    } else {
      for (int row = 0; row < rows; row++) {
        out[row] = outcome(a[row], b[row]);
      }
    }
  }

  private void compareCodes(DictionaryVector coded, FlatBytesVector value, long[] out, int rows) {
    FlatBytesVector entries = coded.dictionary();
    if (entries != dictionary || value != single) {
      dictionary = entries;
      single = value;
      outcomes = new byte[entries.size()];
      for (int code = 0; code < outcomes.length; code++) {
        outcomes[code] = (byte) outcome(entries.compare(code, value, 0), 0);
      }
    }
    for (int row = 0; row < rows; row++) {
      out[row] = outcomes[coded.code(row)];
    }
  }

  /** With no branch, since which way a row goes cannot be predicted. */
  private long outcome(long a, long b) {
    long less = isLess(a, b);
    long greater = isLess(b, a);
    return (less & ifLess) | (greater & ifGreater) | (~(less | greater) & ifEqual);
  }

  private static long isLess(long a, long b) {
    long difference = a - b;
    return (difference ^ ((a ^ b) & (difference ^ a))) >>> 63;
  }
}
