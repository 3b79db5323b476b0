package io.carbyne.spark.catalyst.bitmap;

import io.carbyne.core.bitmap.IdSetCodec;
import io.carbyne.format.CarbyneException;
import io.carbyne.spark.catalyst.expr.NamedCall;
import io.carbyne.spark.catalyst.shim.Scala;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.BitmapAndAgg;
import org.apache.spark.sql.catalyst.expressions.BitmapCount;
import org.apache.spark.sql.catalyst.expressions.BitmapOrAgg;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.connector.catalog.functions.ScalarFunction;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/**
 * Guards Spark's own bitmap functions, which work on plain bit arrays but have names like ours.
 * They would return nonsense for one of our bitmaps, so this rule adds a check to their arguments.
 */
final class SparkBitmaps extends Rule<LogicalPlan> {
  private static final Map<Class<?>, String> OURS =
      Map.of(
          BitmapCount.class,
          "bitmap_cardinality",
          BitmapOrAgg.class,
          "bitmap_union",
          BitmapAndAgg.class,
          "bitmap_intersect");

  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    return plan.resolveExpressions(Scala.rewrite(SparkBitmaps::guard));
  }

  private static Expression guard(Expression call) {
    String ours = OURS.get(call.getClass());
    if (ours == null
        || !call.resolved()
        || (call.children().head() instanceof NamedCall inner
            && inner.function() instanceof PlainBits)) {
      return call;
    }
    Expression bits = call.children().head();
    PlainBits check = new PlainBits(call.prettyName(), ours, bits.nullable());
    return call.withNewChildren(Scala.seq(List.of(new NamedCall(check, call.children()))));
  }

  /** Returns its argument unchanged, and fails if the argument is a bitmap of ids. */
  private record PlainBits(String sparks, String ours, boolean isResultNullable)
      implements ScalarFunction<byte @Nullable []> {
    @Override
    public String name() {
      return "plain_bits";
    }

    @Override
    public String canonicalName() {
      return "carbyne." + name();
    }

    @Override
    public DataType[] inputTypes() {
      return new DataType[] {DataTypes.BinaryType};
    }

    @Override
    public DataType resultType() {
      return DataTypes.BinaryType;
    }

    @Override
    public byte @Nullable [] produceResult(InternalRow arguments) {
      byte[] value = arguments.isNullAt(0) ? null : arguments.getBinary(0);
      if (value != null && IdSetCodec.isBitmap(value)) {
        throw CarbyneException.invalid(
            "Spark's %s takes a plain array of bits, and not a bitmap of ids. Use %s.",
            sparks, ours);
      }
      return value;
    }
  }
}
