package io.carbyne.spark.catalyst.bitmap;

import io.carbyne.core.bitmap.IdSet;
import io.carbyne.core.bitmap.IdSetCodec;
import io.carbyne.format.CarbyneException;
import io.carbyne.spark.catalyst.expr.NamedCall;
import io.carbyne.spark.catalyst.shim.Scala;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.PrimitiveIterator;
import java.util.function.BiConsumer;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.UnsafeArrayData;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.connector.catalog.functions.ScalarFunction;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/** The scalar functions on bitmaps. Each returns null if an argument is null. */
public enum BitmapOperation {
  AND(DataTypes.BinaryType, Argument.BITMAP, Argument.BITMAP),
  OR(DataTypes.BinaryType, Argument.BITMAP, Argument.BITMAP),
  XOR(DataTypes.BinaryType, Argument.BITMAP, Argument.BITMAP),
  ANDNOT(DataTypes.BinaryType, Argument.BITMAP, Argument.BITMAP),
  CARDINALITY(DataTypes.LongType, Argument.BITMAP),
  CONTAINS(DataTypes.BooleanType, Argument.BITMAP, Argument.ID),
  FROM_ARRAY(DataTypes.BinaryType, Argument.IDS),
  TO_ARRAY(new ArrayType(DataTypes.LongType, false), Argument.BITMAP),
  /**
   * An internal function. It wraps on overflow, so it is planned only where statistics bound the
   * sum.
   */
  SUM(DataTypes.LongType, Argument.BITMAP);

  private static final int LONGEST_ARRAY = 100_000_000;

  @SuppressWarnings("ImmutableEnumChecker")
  private final DataType result;

  @SuppressWarnings("ImmutableEnumChecker")
  private final List<Argument> arguments;

  BitmapOperation(DataType result, Argument... arguments) {
    this.result = result;
    this.arguments = List.of(arguments);
  }

  String sqlName() {
    return "bitmap_" + name().toLowerCase(Locale.ROOT);
  }

  public Expression call(List<Expression> given) {
    return new NamedCall(new Call(this), Scala.seq(Argument.check(sqlName(), arguments, given)));
  }

  private static byte[] combine(InternalRow row, BiConsumer<IdSet, IdSet> operation) {
    IdSet ids = IdSetCodec.decode(row.getBinary(0));
    operation.accept(ids, IdSetCodec.decode(row.getBinary(1)));
    return IdSetCodec.encode(ids);
  }

  private static byte[] fromArray(ArrayData array) {
    IdSet ids = new IdSet();
    for (int i = 0; i < array.numElements(); i++) {
      if (!array.isNullAt(i)) {
        ids.add(array.getLong(i));
      }
    }
    return IdSetCodec.encode(ids);
  }

  private static ArrayData toArray(IdSet ids) {
    if (ids.size() > LONGEST_ARRAY) {
      throw CarbyneException.pastLimit(
          "A bitmap of %s ids is past the limit of %s for bitmap_to_array. Use bitmap_explode.",
          ids.size(), LONGEST_ARRAY);
    }
    long[] values = new long[(int) ids.size()];
    PrimitiveIterator.OfLong each = ids.iterator();
    Arrays.setAll(values, i -> each.nextLong());
    return UnsafeArrayData.fromPrimitiveArray(values);
  }

  private static long sum(IdSet ids) {
    long sum = 0;
    for (PrimitiveIterator.OfLong each = ids.iterator(); each.hasNext(); ) {
      sum += each.nextLong();
    }
    return sum;
  }

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Decoded(byte[] bytes, IdSet ids) {}

  /** One call site of an operation in a query. */
  static final class Call implements ScalarFunction<Object> {
    private static final long serialVersionUID = 1;

    private final BitmapOperation operation;

    /**
     * Caches the last decoded bitmap, since many rows are often tested against the same one. The
     * bitmap is never modified.
     */
    private transient @Nullable Decoded last;

    private Call(BitmapOperation operation) {
      this.operation = operation;
    }

    @Override
    public String name() {
      return operation.sqlName();
    }

    @Override
    public String canonicalName() {
      return "carbyne." + name();
    }

    @Override
    public DataType[] inputTypes() {
      return operation.arguments.stream().map(Argument::type).toArray(DataType[]::new);
    }

    @Override
    public DataType resultType() {
      return operation.result;
    }

    @Override
    public @Nullable Object produceResult(InternalRow row) {
      if (row.anyNull()) {
        return null;
      }
      return switch (operation) {
        case AND -> combine(row, IdSet::and);
        case OR -> combine(row, IdSet::or);
        case XOR -> combine(row, IdSet::xor);
        case ANDNOT -> combine(row, IdSet::andNot);
        case CARDINALITY -> first(row).size();
        case CONTAINS -> first(row).contains(row.getLong(1));
        case FROM_ARRAY -> fromArray(row.getArray(0));
        case TO_ARRAY -> toArray(first(row));
        case SUM -> sum(first(row));
      };
    }

    private IdSet first(InternalRow row) {
      byte[] bytes = row.getBinary(0);
      Decoded known = last;
      if (known == null || !Arrays.equals(known.bytes, bytes)) {
        known = new Decoded(bytes, IdSetCodec.decode(bytes));
        last = known;
      }
      return known.ids;
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Call that && operation == that.operation;
    }

    @Override
    public int hashCode() {
      return operation.name().hashCode();
    }

    @Override
    public String toString() {
      return name();
    }
  }
}
