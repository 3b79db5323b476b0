package io.carbyne.core.exec;

import io.carbyne.format.type.Schema;
import io.carbyne.format.vector.Batch;
import io.carbyne.format.vector.FlatBytesVector;
import io.carbyne.format.vector.LongVector;
import io.carbyne.format.vector.Vector;
import java.io.Serializable;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;

/** A copy of a batch of atomic columns that is quick to send to another process. */
public final class PackedBatch implements Serializable {
  private static final long serialVersionUID = 1;

  private static final int BATCH_ROWS = 4096;

  private final int rowCount;
  private final List<Packed> columns;

  /** It has either longs, or bytes and where each row's start. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Packed(BitSet nulls, long[] longs, byte[] bytes, int[] offsets)
      implements Serializable {}

  public PackedBatch(Batch batch) {
    rowCount = batch.rowCount();
    columns = batch.columns().stream().map(this::pack).toList();
  }

  private Packed pack(Vector vector) {
    BitSet nulls = new BitSet();
    for (int row = 0; vector.hasNulls() && row < rowCount; row++) {
      nulls.set(row, vector.isNull(row));
    }
    if (vector instanceof LongVector longs) {
      return new Packed(nulls, Arrays.copyOf(longs.values(), rowCount), new byte[0], new int[0]);
    }
    FlatBytesVector flat = new FlatBytesVector(vector.type());
    flat.appendRange(vector, 0, rowCount);
    return new Packed(
        nulls,
        new long[0],
        Arrays.copyOf(flat.data(), flat.byteCount()),
        Arrays.copyOf(flat.offsets(), rowCount + 1));
  }

  /** Hands on the rows in batches that fit the processor's cache, each with vectors of its own. */
  public void unpack(Schema schema, Consumer<Batch> consumer) {
    for (int from = 0; from < rowCount; from += BATCH_ROWS) {
      int to = Math.min(rowCount, from + BATCH_ROWS);
      List<Vector> vectors = Batch.newColumns(schema);
      for (int i = 0; i < vectors.size(); i++) {
        unpack(columns.get(i), from, to, vectors.get(i));
      }
      consumer.accept(new Batch(vectors, to - from));
    }
  }

  private static void unpack(Packed column, int from, int to, Vector into) {
    if (into instanceof FlatBytesVector flat) {
      int start = column.offsets[from];
      int length = column.offsets[to] - start;
      System.arraycopy(column.bytes, start, flat.reserveBytes(length), 0, length);
      for (int row = from; row < to; row++) {
        flat.endRow(column.offsets[row + 1] - start);
      }
    } else {
      System.arraycopy(column.longs, from, ((LongVector) into).extend(to - from), 0, to - from);
    }
    column.nulls.get(from, to).stream().forEach(into::markNull);
  }
}
