package io.carbyne.core.expr;

import io.carbyne.format.type.Type;
import io.carbyne.format.vector.Batch;
import io.carbyne.format.vector.BytesVector;
import io.carbyne.format.vector.FlatBytesVector;
import io.carbyne.format.vector.LongVector;
import io.carbyne.format.vector.Vector;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Works out one expression for a batch, from the values of its operands. */
public abstract class Step {
  final Type type;
  final List<Step> operands;

  /** The rows on which the expression fails. Their values mean nothing. */
  final BitSet failed = new BitSet();

  final LongVector longs;
  final FlatBytesVector bytes;
  private Vector values;

  Step(Type type, List<Step> operands) {
    this.type = type;
    this.operands = operands;
    this.longs = new LongVector(type);
    this.bytes = new FlatBytesVector(type);
    this.values = longs;
  }

  abstract Vector compute(Batch batch);

  final void run(Batch batch) {
    failed.clear();
    values = compute(batch);
  }

  final Vector values() {
    return values;
  }

  /** The slots of an expression of a fixed-width type. */
  final long[] slots() {
    return ((LongVector) values).values();
  }

  final boolean isTrue(int row) {
    return slots()[row] != 0 && !values.isNull(row);
  }

  /** Its numbers as longs, if all of this batch's fit. */
  final @Nullable LongVector asLongs() {
    return Digits.asLongs(values, longs);
  }

  /** Its strings, or its numbers as wide decimals. */
  final BytesVector asBytes() {
    return Digits.asWide(values, bytes);
  }

  /** Readies {@link #longs} for a result that is null, or fails, wherever an operand does. */
  final long[] startStrict(int rows) {
    longs.clear();
    for (Step operand : operands) {
      failed.or(operand.failed);
      longs.markNullsOf(operand.values);
    }
    return longs.extend(rows);
  }
}
