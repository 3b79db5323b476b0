package io.carbyne.spark.catalyst.aggregate;

import io.carbyne.core.expr.TimeFunction;
import io.carbyne.core.meta.Names;
import io.carbyne.format.CarbyneException;
import io.carbyne.spark.catalyst.shim.Scala;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.catalyst.FunctionIdentifier;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.ExpressionInfo;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.TruncTimestamp;
import scala.Tuple3;

/** {@code timeseries(time, 'hour')}, which is CarbonData's spelling of {@code date_trunc}. */
public final class TimeSeriesFunction {
  private static final String NAME = "timeseries";
  static final List<String> UNITS =
      Arrays.stream(TimeFunction.values())
          .filter(TimeFunction::truncates)
          .map(unit -> unit.name().toLowerCase(Locale.ROOT))
          .toList();

  private TimeSeriesFunction() {}

  public static void addTo(SparkSessionExtensions extensions) {
    extensions.injectFunction(
        new Tuple3<>(
            FunctionIdentifier.apply(NAME),
            new ExpressionInfo(TimeSeriesFunction.class.getName(), NAME),
            arguments -> call(Scala.list(arguments))));
  }

  private static Expression call(List<Expression> arguments) {
    if (arguments.size() != 2
        || !(arguments.get(1) instanceof Literal unit)
        || unit.value() == null) {
      throw CarbyneException.invalid(
          "timeseries takes a time and a unit in quotes, as in timeseries(ts, 'hour').");
    }
    // Spark's own function would give null for a unit that it does not know.
    if (!UNITS.contains(unit.value().toString().toLowerCase(Locale.ROOT))) {
      throw Names.unknown("unit of time", unit.value().toString(), UNITS);
    }
    return new TruncTimestamp(unit, arguments.get(0));
  }
}
