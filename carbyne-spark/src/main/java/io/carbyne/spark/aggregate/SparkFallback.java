package io.carbyne.spark.aggregate;

import io.carbyne.core.exec.Fallback;
import io.carbyne.format.type.Schema;
import io.carbyne.format.vector.Batch;
import io.carbyne.spark.data.RowBatcher;
import io.carbyne.spark.data.Scala;
import io.carbyne.spark.data.SparkBatch;
import java.util.List;
import java.util.function.Consumer;
import org.apache.spark.sql.catalyst.expressions.BasePredicate;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Predicate;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.types.StructType;

/**
 * Spark's own code for a batch in which a term fails, so that errors, nulls and wrapped integers
 * are Spark's. The expressions are bound to the batch's columns.
 *
 * @param condition all that the scan's filter leaves, so that no row fails that Spark would drop
 */
record SparkFallback(
    StructType columns, Expression condition, List<Expression> inputs, Schema results)
    implements Fallback {
  @Override
  public Consumer<Batch> open(Consumer<Batch> consumer) {
    SparkBatch view = new SparkBatch(columns);
    BasePredicate test = Predicate.create(condition);
    UnsafeProjection projection = UnsafeProjection.create(Scala.seq(inputs));
    RowBatcher batcher = new RowBatcher(results, consumer);
    return batch -> {
      view.view(batch)
          .rowIterator()
          .forEachRemaining(
              row -> {
                if (test.eval(row)) {
                  batcher.add(projection.apply(row));
                }
              });
      batcher.flush();
    };
  }
}
