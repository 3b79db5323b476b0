package io.carbyne.spark.data;

import io.carbyne.format.type.Type;
import io.carbyne.format.type.WideDecimals;
import io.carbyne.format.vector.BytesVector;
import io.carbyne.format.vector.DictionaryVector;
import io.carbyne.format.vector.FlatBytesVector;
import io.carbyne.format.vector.ListVector;
import io.carbyne.format.vector.LongVector;
import io.carbyne.format.vector.NestedVector;
import io.carbyne.format.vector.Vector;
import java.math.BigDecimal;
import java.util.Arrays;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarArray;
import org.apache.spark.sql.vectorized.ColumnarMap;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * A Carbyne vector as Spark reads it. One final class serves every type, so that the calls in
 * Spark's generated loops are always inlined.
 */
final class VectorView extends ColumnVector {
  private static final long[] NO_LONGS = {};

  private final VectorView[] children;
  private Vector vector = Vector.of(Type.INT);
  private boolean hasNulls;

  /** Fixed-width values or, for a dictionary, each row's code. */
  private long[] longs = NO_LONGS;

  private boolean coded;
  private byte[] bytes = {};
  private int[] offsets = {};

  private VectorView(DataType type) {
    super(type);
    if (type instanceof ArrayType array) {
      children = new VectorView[] {new VectorView(array.elementType())};
    } else if (type instanceof MapType map) {
      children = new VectorView[] {new VectorView(map.keyType()), new VectorView(map.valueType())};
    } else {
      children = type instanceof StructType struct ? of(struct) : new VectorView[0];
    }
  }

  static VectorView[] of(StructType struct) {
    return Arrays.stream(struct.fields())
        .map(field -> new VectorView(field.dataType()))
        .toArray(VectorView[]::new);
  }

  void show(Vector values) {
    vector = values;
    hasNulls = values.hasNulls();
    coded = values instanceof DictionaryVector;
    if (values instanceof LongVector fixed) {
      longs = fixed.values();
    } else if (values instanceof DictionaryVector dictionary) {
      longs = dictionary.codes();
      bytes = dictionary.data();
      offsets = dictionary.dictionary().offsets();
    } else if (values instanceof FlatBytesVector flat) {
      bytes = flat.data();
      offsets = flat.offsets();
    } else {
      NestedVector nested = (NestedVector) values;
      for (int i = 0; i < children.length; i++) {
        children[i].show(nested.child(i));
      }
    }
  }

  @Override
  public boolean hasNull() {
    return hasNulls;
  }

  @Override
  public int numNulls() {
    return vector.nullCount();
  }

  @Override
  public boolean isNullAt(int row) {
    return hasNulls && vector.isNull(row);
  }

  @Override
  public boolean getBoolean(int row) {
    return longs[row] != 0;
  }

  @Override
  public byte getByte(int row) {
    return (byte) longs[row];
  }

  @Override
  public short getShort(int row) {
    return (short) longs[row];
  }

  @Override
  public int getInt(int row) {
    return (int) longs[row];
  }

  @Override
  public long getLong(int row) {
    return longs[row];
  }

  @Override
  public float getFloat(int row) {
    return Float.intBitsToFloat((int) longs[row]);
  }

  @Override
  public double getDouble(int row) {
    return Double.longBitsToDouble(longs[row]);
  }

  @Override
  public @Nullable Decimal getDecimal(int row, int precision, int scale) {
    if (isNullAt(row)) {
      return null;
    }
    return precision <= Type.MAX_LONG_DIGITS
        ? Decimal.createUnsafe(longs[row], precision, scale)
        : wideDecimal(offsets[slot(row)], precision, scale);
  }

  private Decimal wideDecimal(int start, int precision, int scale) {
    BigDecimal value =
        WideDecimals.fitsLong(bytes, start)
            ? BigDecimal.valueOf(WideDecimals.low(bytes, start), scale)
            : new BigDecimal(WideDecimals.toBigInteger(bytes, start), scale);
    return Decimal.apply(value, precision, scale);
  }

  @Override
  public @Nullable UTF8String getUTF8String(int row) {
    if (isNullAt(row)) {
      return null;
    }
    int slot = slot(row);
    return UTF8String.fromBytes(bytes, offsets[slot], offsets[slot + 1] - offsets[slot]);
  }

  @Override
  public byte @Nullable [] getBinary(int row) {
    return isNullAt(row) ? null : ((BytesVector) vector).copy(row);
  }

  private int slot(int row) {
    return coded ? (int) longs[row] : row;
  }

  @Override
  public @Nullable ColumnarArray getArray(int row) {
    ListVector list = (ListVector) vector;
    return isNullAt(row) ? null : new ColumnarArray(children[0], list.start(row), list.length(row));
  }

  @Override
  public @Nullable ColumnarMap getMap(int row) {
    ListVector map = (ListVector) vector;
    return isNullAt(row)
        ? null
        : new ColumnarMap(children[0], children[1], map.start(row), map.length(row));
  }

  @Override
  public ColumnVector getChild(int ordinal) {
    return children[ordinal];
  }

  @Override
  public void close() {}
}
