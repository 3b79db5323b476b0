package io.carbyne.hive;

import io.carbyne.format.type.Field;
import io.carbyne.format.type.Kind;
import io.carbyne.format.vector.Batch;
import io.carbyne.format.vector.BytesVector;
import io.carbyne.format.vector.ListVector;
import io.carbyne.format.vector.LongVector;
import io.carbyne.format.vector.NestedVector;
import io.carbyne.format.vector.Vector;
import org.apache.hadoop.hive.ql.exec.vector.BytesColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DecimalColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DoubleColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ListColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.LongColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.MapColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.MultiValuedColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.StructColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.TimestampColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatchCtx;
import org.apache.hadoop.hive.ql.exec.vector.expressions.StringExpr;
import org.apache.hadoop.io.Writable;

/**
 * Fills Hive's vectorized batches. Strings are not copied, since Hive has finished with a batch by
 * the time it asks for the next.
 */
record VectorForm(VectorizedRowBatchCtx context, Projection columns) implements Rows.Form {
  private static final long MICROS_PER_MILLI = 1000;
  private static final long MICROS_PER_SECOND = 1_000_000;
  private static final int NANOS_PER_MICRO = 1000;

  @Override
  public Writable create() {
    return context.createVectorizedRowBatch();
  }

  @Override
  public int fill(Writable into, Batch batch, int from) {
    VectorizedRowBatch rows = (VectorizedRowBatch) into;
    rows.reset();
    rows.size = Math.min(rows.getMaxSize(), batch.rowCount() - from);
    for (int i = 0; i < columns.places().size(); i++) {
      ColumnVector column = rows.cols[columns.places().get(i)];
      if (column != null) {
        copy(columns.field(i), batch.column(i), from, rows.size, column);
      }
    }
    return rows.size;
  }

  private static void copy(Field field, Vector vector, int from, int count, ColumnVector into) {
    into.ensureSize(count, false);
    if (vector.hasNulls()) {
      for (int row = 0; row < count; row++) {
        into.isNull[row] = vector.isNull(from + row);
        into.noNulls &= !into.isNull[row];
      }
    }
    if (into instanceof LongColumnVector longs) {
      System.arraycopy(((LongVector) vector).values(), from, longs.vector, 0, count);
    } else if (into instanceof DoubleColumnVector reals) {
      LongVector bits = (LongVector) vector;
      boolean single = field.type().kind() == Kind.FLOAT;
      for (int row = 0; row < count; row++) {
        reals.vector[row] = single ? bits.getFloat(from + row) : bits.getDouble(from + row);
      }
    } else if (into instanceof BytesColumnVector strings) {
      refer((BytesVector) vector, from, count, HiveTypes.kindOf(field) == Kind.CHAR, strings);
    } else if (into instanceof DecimalColumnVector decimals) {
      for (int row = 0; row < count; row++) {
        if (!vector.isNull(from + row)) {
          RowForm.decimal(field, vector, from + row, decimals.vector[row]);
        }
      }
    } else if (into instanceof TimestampColumnVector times) {
      for (int row = 0; row < count; row++) {
        long micros = ((LongVector) vector).get(from + row);
        times.time[row] = Math.floorDiv(micros, MICROS_PER_MILLI);
        times.nanos[row] = (int) Math.floorMod(micros, MICROS_PER_SECOND) * NANOS_PER_MICRO;
      }
    } else if (into instanceof StructColumnVector struct) {
      copyChildren(field, (NestedVector) vector, from, count, struct.fields);
    } else {
      copyLists(field, (ListVector) vector, from, count, (MultiValuedColumnVector) into);
    }
  }

  /** Points Hive's vector at the strings' bytes. Hive's vectors hold a char without its padding. */
  private static void refer(
      BytesVector vector, int from, int count, boolean padded, BytesColumnVector into) {
    byte[] data = vector.data();
    for (int row = 0; row < count; row++) {
      int start = vector.start(from + row);
      int length = vector.length(from + row);
      into.setRef(row, data, start, padded ? StringExpr.rightTrim(data, start, length) : length);
    }
  }

  private static void copyLists(
      Field field, ListVector lists, int from, int count, MultiValuedColumnVector into) {
    int first = lists.start(from);
    for (int row = 0; row < count; row++) {
      into.offsets[row] = (long) lists.start(from + row) - first;
      into.lengths[row] = lists.length(from + row);
    }
    into.childCount = lists.start(from + count) - first;
    ColumnVector[] children =
        into instanceof MapColumnVector map
            ? new ColumnVector[] {map.keys, map.values}
            : new ColumnVector[] {((ListColumnVector) into).child};
    copyChildren(field, lists, first, into.childCount, children);
  }

  private static void copyChildren(
      Field field, NestedVector parent, int from, int count, ColumnVector[] into) {
    for (int i = 0; i < into.length; i++) {
      copy(field.type().children().get(i), parent.child(i), from, count, into[i]);
    }
  }
}
