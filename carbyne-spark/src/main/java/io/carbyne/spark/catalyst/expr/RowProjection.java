package io.carbyne.spark.catalyst.expr;

import static java.util.Objects.requireNonNull;

import io.carbyne.spark.catalyst.shim.Scala;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.InterpretedUnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.Or;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.codegen.GenerateUnsafeProjection;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.Seq;

/**
 * Computes bound expressions for one row after another: interpreted at first, and compiled once the
 * rows are many.
 */
public final class RowProjection {
  /** Generating code takes about as long as interpreting this many values. */
  private static final long MAX_INTERPRETED_VALUES = 20_000;

  private final Seq<Expression> expressions;
  private @Nullable UnsafeProjection projection;
  private boolean compiled;
  private long values;

  public RowProjection(List<Expression> expressions) {
    this.expressions = Scala.seq(expressions);
  }

  /** Copies rows of these columns into Spark's binary form. */
  public static RowProjection copying(StructType columns) {
    return new RowProjection(
        IntStream.range(0, columns.size())
            .<Expression>mapToObj(i -> new BoundReference(i, columns.apply(i).dataType(), true))
            .toList());
  }

  /** The projection to use for so many more rows. It reuses the row that it gives. */
  public UnsafeProjection forRows(int rows) {
    values += (long) rows * expressions.size();
    if (!compiled && values > MAX_INTERPRETED_VALUES) {
      projection = compile();
      compiled = true;
    } else if (projection == null) {
      projection = InterpretedUnsafeProjection.createProjection(expressions);
    }
    return requireNonNull(projection);
  }

  /**
   * Spark's projections compute a repeated part first, even where AND or OR guards it. Its filters
   * do not, so a condition must not be compiled that way.
   */
  private UnsafeProjection compile() {
    if (!expressions.exists(
        value -> value.exists(part -> part instanceof And || part instanceof Or))) {
      return UnsafeProjection.create(expressions);
    }
    try {
      return GenerateUnsafeProjection.generate(expressions, false);
    } catch (Exception tooLargeToCompile) {
      return InterpretedUnsafeProjection.createProjection(expressions);
    }
  }
}
