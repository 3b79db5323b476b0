package io.carbyne.core.expr;

import io.carbyne.format.type.Layout;
import io.carbyne.format.type.Value;
import io.carbyne.format.type.WideDecimals;
import io.carbyne.format.vector.Batch;
import io.carbyne.format.vector.DictionaryVector;
import io.carbyne.format.vector.FlatBytesVector;
import io.carbyne.format.vector.Vector;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The steps that have no operands. */
final class LeafSteps {
  private LeafSteps() {}

  static final class Read extends Step {
    private final int position;

    Read(Expr.Column column, int position) {
      super(column.type(), List.of());
      this.position = position;
    }

    @Override
    Vector compute(Batch batch) {
      return batch.column(position);
    }
  }

  static final class Repeat extends Step {
    private final @Nullable Value value;
    private final DictionaryVector coded;
    private int filled;

    Repeat(Expr.Constant constant) {
      super(constant.type(), List.of());
      FlatBytesVector entry = new FlatBytesVector(type);
      Value given = constant.value();
      if (given instanceof Value.Bytes text) {
        entry.append(text.value());
        if (type.layout() == Layout.WIDE_DECIMAL && WideDecimals.fitsLong(text.value(), 0)) {
          given = Value.of(WideDecimals.low(text.value(), 0));
        }
      }
      this.value = given;
      this.coded = new DictionaryVector(type, entry);
    }

    @Override
    Vector compute(Batch batch) {
      int rows = batch.rowCount();
      if (value == null) {
        Vector nulls = type.layout() == Layout.BYTES ? bytes : longs;
        nulls.truncate(Math.min(rows, nulls.size()));
        while (nulls.size() < rows) {
          nulls.appendNull();
        }
        return nulls;
      } else if (value instanceof Value.Bytes) {
        coded.reset(rows);
        return coded;
      }
      longs.clear();
      long[] slots = longs.extend(rows);
      if (filled < rows) {
        Arrays.fill(slots, value.toStored(type.layout()));
        filled = slots.length;
      }
      return longs;
    }
  }
}
