package io.carbyne.spark.catalyst.shim;

import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.EvalMode;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import scala.Option;

/** Spark's own conversions of values and rows. */
public final class Conversions {

  private Conversions() {}

  /** A cast by ANSI rules, in the session's time zone. */
  public static Expression ansiCast(Expression value, DataType type) {
    return new Cast(
        value, type, Option.apply(SQLConf.get().sessionLocalTimeZone()), EvalMode.ANSI());
  }

  /** Casts a single value by ANSI rules. The value and the result are in Spark's internal form. */
  public static Object ansiCast(Object value, DataType from, DataType to) {
    return ansiCast(new Literal(value, from), to).eval(null);
  }

  /**
   * Returns a function that makes deep copies of rows. It compiles code first, so it is worthwhile
   * only for many rows or nested ones.
   */
  public static UnaryOperator<InternalRow> rowCopier(StructType schema) {
    UnsafeProjection projection = UnsafeProjection.create(schema);
    return row -> projection.apply(row).copy();
  }

  /** A row of Catalyst's objects. */
  public static InternalRow row(List<?> values) {
    return new GenericInternalRow(values.toArray());
  }
}
