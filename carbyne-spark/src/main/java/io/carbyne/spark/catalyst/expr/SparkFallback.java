package io.carbyne.spark.catalyst.expr;

import io.carbyne.core.expr.Fallback;
import io.carbyne.format.type.Schema;
import io.carbyne.format.vector.Batch;
import io.carbyne.spark.data.RowBatcher;
import io.carbyne.spark.data.SparkBatch;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.types.AtomicType;
import org.apache.spark.sql.types.StructType;

/**
 * Spark's own code for batches that the core hands back, so that errors, nulls and wrapped integers
 * are Spark's. The expressions are bound to the batch's columns.
 *
 * @param condition drops rows before the others are computed, so that no row fails that Spark would
 *     drop
 */
public record SparkFallback(
    StructType columns, Expression condition, List<Expression> inputs, Schema results)
    implements Fallback {
  @Override
  public Consumer<Batch> open(Consumer<Batch> consumer) {
    SparkBatch view = new SparkBatch(columns);
    RowProjection tests =
        condition.equals(Literal.TrueLiteral()) ? null : new RowProjection(List.of(condition));
    RowProjection values = new RowProjection(inputs);
    RowBatcher batcher = new RowBatcher(results, consumer);
    // Spark's interpreter reads a null inside a columnar array, map or struct as a value.
    RowProjection copies =
        Arrays.stream(columns.fields()).allMatch(field -> field.dataType() instanceof AtomicType)
            ? null
            : RowProjection.copying(columns);
    return batch -> {
      UnsafeProjection copy = copies == null ? null : copies.forRows(batch.rowCount());
      UnsafeProjection test = tests == null ? null : tests.forRows(batch.rowCount());
      UnsafeProjection projection = values.forRows(batch.rowCount());
      view.view(batch)
          .rowIterator()
          .forEachRemaining(
              columnar -> {
                InternalRow row = copy == null ? columnar : copy.apply(columnar);
                if (test == null || isTrue(test.apply(row))) {
                  batcher.add(projection.apply(row));
                }
              });
      batcher.flush();
    };
  }

  private static boolean isTrue(InternalRow verdict) {
    return !verdict.isNullAt(0) && verdict.getBoolean(0);
  }
}
