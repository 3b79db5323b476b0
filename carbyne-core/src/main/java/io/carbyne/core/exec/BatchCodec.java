package io.carbyne.core.exec;

import io.carbyne.format.vector.Batch;
import io.carbyne.format.vector.BytesVector;
import io.carbyne.format.vector.FlatBytesVector;
import io.carbyne.format.vector.LongVector;
import io.carbyne.format.vector.Vector;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Batches of atomic columns as bytes, for sending to another task of the same query. The form is
 * quick to write and is never stored. Integers are offsets from their smallest, in as few whole
 * bytes as they need.
 */
public final class BatchCodec {
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  /** A column's flag for nulls, its base and its width. */
  private static final int COLUMN_HEADER_BYTES = 1 + Long.BYTES + 1;

  private BatchCodec() {}

  /** Encodes a batch of any size, in pieces that fit the processor's cache. */
  public static List<byte[]> encodeInSlices(Batch batch) {
    List<byte[]> pieces = new ArrayList<>();
    RowBuffer.inSlices(batch, slice -> pieces.add(encode(slice)));
    return pieces;
  }

  static byte[] encode(Batch batch) {
    int rows = batch.rowCount();
    long most =
        batch.sizeInBytes(0, rows) + (long) batch.columns().size() * (COLUMN_HEADER_BYTES + rows);
    ByteBuffer out = ByteBuffer.allocate(Math.toIntExact(Integer.BYTES + most + Long.BYTES));
    out.putInt(rows);
    for (Vector column : batch.columns()) {
      putNulls(column, out);
      if (column instanceof LongVector longs) {
        putLongs(longs.values(), rows, out);
      } else {
        putBytes((BytesVector) column, out);
      }
    }
    // The spare word lets the last value be read as a whole word.
    return Arrays.copyOf(out.array(), out.position() + Long.BYTES);
  }

  /** Appends the encoded rows to empty vectors of their types. */
  public static Batch decode(byte[] bytes, List<Vector> columns) {
    ByteBuffer in = ByteBuffer.wrap(bytes);
    int rows = in.getInt();
    for (Vector column : columns) {
      getNulls(in, rows, column);
      if (column instanceof LongVector longs) {
        getLongs(in, rows, longs.extend(rows));
      } else {
        getBytes(in, rows, (FlatBytesVector) column);
      }
    }
    return new Batch(columns, rows);
  }

  private static void putNulls(Vector column, ByteBuffer out) {
    out.put((byte) (column.hasNulls() ? 1 : 0));
    for (int row = 0; column.hasNulls() && row < column.size(); row++) {
      out.put((byte) (column.isNull(row) ? 1 : 0));
    }
  }

  private static void getNulls(ByteBuffer in, int rows, Vector column) {
    boolean hasNulls = in.get() != 0;
    for (int row = 0; hasNulls && row < rows; row++) {
      if (in.get() != 0) {
        column.markNull(row);
      }
    }
  }

  private static void putLongs(long[] values, int rows, ByteBuffer out) {
    long min = Long.MAX_VALUE;
    long max = Long.MIN_VALUE;
    for (int row = 0; row < rows; row++) {
      min = Math.min(min, values[row]);
      max = Math.max(max, values[row]);
    }
    int width = (Long.SIZE - Long.numberOfLeadingZeros(max - min) + Byte.SIZE - 1) / Byte.SIZE;
    out.putLong(min).put((byte) width);
    byte[] bytes = out.array();
    int at = out.arrayOffset() + out.position();
    for (int row = 0; row < rows; row++, at += width) {
      WORDS.set(bytes, at, values[row] - min);
    }
    out.position(at - out.arrayOffset());
  }

  private static void getLongs(ByteBuffer in, int rows, long[] values) {
    long min = in.getLong();
    int width = in.get();
    long mask = width == Long.BYTES ? -1 : (1L << (width * Byte.SIZE)) - 1;
    byte[] bytes = in.array();
    int at = in.arrayOffset() + in.position();
    for (int row = 0; row < rows; row++, at += width) {
      values[row] = min + ((long) WORDS.get(bytes, at) & mask);
    }
    in.position(at - in.arrayOffset());
  }

  private static void putBytes(BytesVector strings, ByteBuffer out) {
    long[] lengths = new long[strings.size()];
    Arrays.setAll(lengths, strings::length);
    putLongs(lengths, lengths.length, out);
    if (strings instanceof FlatBytesVector flat) {
      out.put(flat.data(), 0, flat.byteCount());
    } else {
      for (int row = 0; row < lengths.length; row++) {
        out.put(strings.data(), strings.start(row), strings.length(row));
      }
    }
  }

  private static void getBytes(ByteBuffer in, int rows, FlatBytesVector strings) {
    long[] lengths = new long[rows];
    getLongs(in, rows, lengths);
    int total = (int) Arrays.stream(lengths).sum();
    in.get(strings.reserveBytes(total), 0, total);
    int end = 0;
    for (long length : lengths) {
      end += (int) length;
      strings.endRow(end);
    }
  }
}
