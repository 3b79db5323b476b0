package io.carbyne.spark.catalyst.bitmap;

import io.carbyne.core.bitmap.IdSet;
import io.carbyne.core.bitmap.IdSetCodec;
import io.carbyne.spark.catalyst.shim.Scala;
import java.io.Serializable;
import java.util.EnumSet;
import java.util.List;
import java.util.PrimitiveIterator;
import java.util.function.Function;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.catalyst.FunctionIdentifier;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.ExpressionInfo;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.UserDefinedGenerator;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import scala.Function1;
import scala.Tuple3;
import scala.collection.IterableOnce;
import scala.jdk.javaapi.CollectionConverters;

/** Adds the bitmap functions to a session. */
public final class BitmapFunctions {
  private static final String EXPLODE = "bitmap_explode";

  private BitmapFunctions() {}

  public static void addTo(SparkSessionExtensions extensions) {
    for (BitmapOperation operation : EnumSet.complementOf(EnumSet.of(BitmapOperation.SUM))) {
      add(extensions, operation.sqlName(), operation::call);
    }
    for (BitmapAggregate.Form form : BitmapAggregate.Form.values()) {
      add(extensions, form.sqlName(), form::of);
    }
    add(extensions, EXPLODE, BitmapFunctions::explode);
    extensions.injectPostHocResolutionRule(spark -> new SparkBitmaps());
  }

  private static void add(
      SparkSessionExtensions extensions, String name, Function<List<Expression>, Expression> call) {
    extensions.injectFunction(
        new Tuple3<>(
            FunctionIdentifier.apply(name),
            new ExpressionInfo(BitmapFunctions.class.getName(), name),
            arguments -> call.apply(Scala.list(arguments))));
  }

  private static Expression explode(List<Expression> given) {
    return new UserDefinedGenerator(
        new StructType().add("id", DataTypes.LongType, false),
        new Rows(),
        Scala.seq(Argument.check(EXPLODE, List.of(Argument.BITMAP), given)));
  }

  /** Generates one row for each id, lazily. */
  private record Rows() implements Function1<Row, IterableOnce<InternalRow>>, Serializable {
    @Override
    public IterableOnce<InternalRow> apply(Row arguments) {
      PrimitiveIterator.OfLong ids =
          (arguments.get(0) instanceof byte[] bytes ? IdSetCodec.decode(bytes) : new IdSet())
              .iterator();
      return CollectionConverters.asScala(ids)
          .<InternalRow>map(id -> new GenericInternalRow(new Object[] {id}));
    }
  }
}
