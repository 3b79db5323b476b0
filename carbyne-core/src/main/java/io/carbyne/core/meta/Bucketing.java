package io.carbyne.core.meta;

import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Kind;
import io.carbyne.format.type.Layout;
import io.carbyne.format.type.Schema;
import io.carbyne.format.type.Type;
import io.carbyne.format.type.Value;
import io.carbyne.format.type.WideDecimals;
import io.carbyne.format.vector.BytesVector;
import io.carbyne.format.vector.LongVector;
import io.carbyne.format.vector.Vector;
import java.io.Serializable;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import net.openhft.hashing.LongHashFunction;
import org.jspecify.annotations.Nullable;

/**
 * Spreads a table's rows over a fixed number of buckets, by a hash of some columns. Each data file
 * holds rows of one bucket. A bucket is not a partition: no statement overwrites or drops one.
 *
 * <p>Stored files depend on the hash, so it must never change. It is XXH64 of each value in turn,
 * seeded with the hash so far.
 */
public record Bucketing(List<Field> columns, int count) implements Serializable {
  public static final String COLUMNS = "BUCKET_COLUMNS";
  public static final String NUMBER = "BUCKET_NUMBER";
  private static final int MAX_COUNT = 100_000;
  private static final long SEED = 42;

  public Bucketing {
    columns = List.copyOf(columns);
    if (count < 1 || count > MAX_COUNT) {
      throw badCount(Integer.toString(count));
    }
    if (columns.isEmpty()) {
      throw CarbyneException.invalid("Buckets need a column. Name one in %s.", COLUMNS);
    }
    for (Field column : columns) {
      // Equal values must be stored alike, which floats and collated strings are not.
      Layout layout = column.type().layout();
      if (column.isCollated() || !(layout == Layout.INTEGRAL || layout.isBytes())) {
        throw CarbyneException.invalid(
            "A table cannot be bucketed by column %s, which %s. Use an integer, a decimal, a time or a plain string.",
            column.name(),
            column.isCollated() ? "has a collation" : "is of the type " + column.type());
      }
    }
  }

  static boolean isProperty(String canonicalKey) {
    return canonicalKey.equals(COLUMNS) || canonicalKey.equals(NUMBER);
  }

  /** Reads the two properties, of which at least one was given. */
  static Bucketing parse(Schema schema, Map<String, String> properties) {
    String names = properties.get(COLUMNS);
    String number = properties.get(NUMBER);
    if (names == null || number == null) {
      throw CarbyneException.invalid("%s and %s work only together. Give both.", NUMBER, COLUMNS);
    } else if (!number.strip().matches("[0-9]{1,9}")) {
      throw badCount(number);
    }
    return new Bucketing(
        Columns.atomic(schema, COLUMNS, Columns.split(names)), Integer.parseInt(number.strip()));
  }

  private static CarbyneException badCount(String given) {
    return CarbyneException.invalid(
        "A table cannot have '%s' buckets. Give a whole number from 1 to %s.", given, MAX_COUNT);
  }

  /** The two properties as a user would set them. */
  Map<String, String> properties() {
    return Map.of(NUMBER, Integer.toString(count), COLUMNS, Columns.join(columns));
  }

  /**
   * The same buckets after a change of the table's columns, which must leave every row's hash as it
   * was.
   */
  Bucketing following(Map<Integer, Field> fields) {
    List<Field> kept = new ArrayList<>();
    for (Field column : columns) {
      Field now = fields.get(column.id());
      if (now == null) {
        throw CarbyneException.invalid(
            "Column %s cannot be dropped: the table is bucketed by it. Copy the rest to a new table.",
            column.name());
      } else if (now.type().scale() != column.type().scale() || now.type().kind() == Kind.DOUBLE) {
        throw CarbyneException.invalid(
            "Column %s cannot change from %s to %s: the table is bucketed by it, and its rows would belong to other buckets."
                + " Keep its number of decimal places, or copy the rows to a new table.",
            column.name(), column.type(), now.type());
      }
      kept.add(now);
    }
    return new Bucketing(kept, count);
  }

  public List<Integer> columnIds() {
    return columns.stream().map(Field::id).toList();
  }

  /** The bucket that a file's rows are in. The manifest stores it after the partition's levels. */
  public static int bucketOf(DataFile file) {
    List<Optional<Value>> values = file.partition().values();
    if (!values.isEmpty()
        && values.get(values.size() - 1).orElse(null) instanceof Value.Integral bucket) {
      return (int) bucket.value();
    }
    throw new CarbyneException(
        ErrorCode.CORRUPT,
        "The manifest beside %s does not give the file's bucket. Restore it and the log from a copy."
            .formatted(file.path()));
  }

  /** The bucket of a row that has these values in the {@link #columns}. */
  public int bucketOf(List<@Nullable Value> values) {
    long hash = SEED;
    for (int i = 0; i < values.size(); i++) {
      Value value = values.get(i);
      if (value instanceof Value.Bytes bytes) {
        hash = hash(hash, columns.get(i), bytes.value(), 0, bytes.value().length);
      } else if (value != null) {
        hash = hash(hash, ((Value.Integral) value).value());
      }
    }
    return Math.floorMod(hash, count);
  }

  /** The bucket of each row, given a vector for each of the {@link #columns}. */
  public LongVector bucketsOf(List<Vector> values) {
    int rows = values.get(0).size();
    LongVector buckets = new LongVector(Type.INT);
    long[] hashes = buckets.extend(rows);
    Arrays.fill(hashes, 0, rows, SEED);
    for (int i = 0; i < values.size(); i++) {
      Vector vector = values.get(i);
      for (int row = 0; row < rows; row++) {
        if (!vector.isNull(row)) {
          hashes[row] =
              vector instanceof BytesVector bytes
                  ? hash(
                      hashes[row],
                      columns.get(i),
                      bytes.data(),
                      bytes.start(row),
                      bytes.length(row))
                  : hash(hashes[row], ((LongVector) vector).get(row));
        }
      }
    }
    for (int row = 0; row < rows; row++) {
      hashes[row] = Math.floorMod(hashes[row], count);
    }
    return buckets;
  }

  private static long hash(long seed, long value) {
    // The library hashes a long's bytes in the processor's own order.
    return LongHashFunction.xx(seed)
        .hashLong(
            ByteOrder.nativeOrder() == ByteOrder.LITTLE_ENDIAN ? value : Long.reverseBytes(value));
  }

  /**
   * A wide decimal that fits a long is hashed as one, so that a column can be widened to that type.
   */
  private static long hash(long seed, Field column, byte[] bytes, int start, int length) {
    return column.type().kind() == Kind.DECIMAL && WideDecimals.fitsLong(bytes, start)
        ? hash(seed, WideDecimals.low(bytes, start))
        : LongHashFunction.xx(seed).hashBytes(bytes, start, length);
  }
}
