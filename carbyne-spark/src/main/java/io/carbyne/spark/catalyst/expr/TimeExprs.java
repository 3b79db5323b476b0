package io.carbyne.spark.catalyst.expr;

import io.carbyne.core.expr.Expr;
import io.carbyne.core.expr.TimeFunction;
import io.carbyne.format.type.Kind;
import io.carbyne.format.type.Type;
import io.carbyne.format.type.Value;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.DayOfMonth;
import org.apache.spark.sql.catalyst.expressions.DayOfYear;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Hour;
import org.apache.spark.sql.catalyst.expressions.Minute;
import org.apache.spark.sql.catalyst.expressions.Month;
import org.apache.spark.sql.catalyst.expressions.Quarter;
import org.apache.spark.sql.catalyst.expressions.Second;
import org.apache.spark.sql.catalyst.expressions.TimeZoneAwareExpression;
import org.apache.spark.sql.catalyst.expressions.TruncDate;
import org.apache.spark.sql.catalyst.expressions.TruncTimestamp;
import org.apache.spark.sql.catalyst.expressions.WeekDay;
import org.apache.spark.sql.catalyst.expressions.WeekOfYear;
import org.apache.spark.sql.catalyst.expressions.Year;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Translates Catalyst's functions of dates and timestamps. */
final class TimeExprs {
  private static final Map<Class<?>, TimeFunction> PARTS =
      Map.of(
          Second.class, TimeFunction.SECOND_OF_MINUTE,
          Minute.class, TimeFunction.MINUTE_OF_HOUR,
          Hour.class, TimeFunction.HOUR_OF_DAY,
          WeekDay.class, TimeFunction.DAY_OF_WEEK,
          DayOfMonth.class, TimeFunction.DAY_OF_MONTH,
          DayOfYear.class, TimeFunction.DAY_OF_YEAR,
          WeekOfYear.class, TimeFunction.WEEK_OF_YEAR,
          Month.class, TimeFunction.MONTH_OF_YEAR,
          Quarter.class, TimeFunction.QUARTER_OF_YEAR,
          Year.class, TimeFunction.YEAR_NUMBER);

  private TimeExprs() {}

  static @Nullable Expr of(Expression expression, List<Expr> operands) {
    Expr first = operands.get(0);
    if (expression instanceof TruncTimestamp) {
      return time(unit(first), operands.get(1), expression);
    } else if (expression instanceof TruncDate) {
      TimeFunction unit = unit(operands.get(1));
      return unit == null || unit.compareTo(TimeFunction.WEEK) < 0
          ? null
          : time(unit, first, expression);
    } else if (expression instanceof Cast && expression.dataType().equals(DataTypes.DateType)) {
      return time(TimeFunction.TO_DATE, first, expression);
    } else if (expression instanceof Cast
        && expression.dataType().equals(DataTypes.TimestampType)) {
      return first.type().equals(Type.TIMESTAMP)
          ? first
          : time(TimeFunction.TO_INSTANT, first, expression);
    }
    return time(PARTS.get(expression.getClass()), first, expression);
  }

  private static @Nullable Expr time(
      @Nullable TimeFunction function, Expr input, Expression expression) {
    Kind kind = input.type().kind();
    if (function == null
        || (kind != Kind.DATE && kind != Kind.TIMESTAMP && kind != Kind.TIMESTAMP_NTZ)) {
      return null;
    }
    boolean zoned = kind == Kind.TIMESTAMP || function == TimeFunction.TO_INSTANT;
    ZoneId zone =
        zoned ? ((TimeZoneAwareExpression) expression).zoneId().normalized() : ZoneOffset.UTC;
    return new Expr.Time(function, input, zone);
  }

  /** Spark knows several spellings of each unit. */
  private static @Nullable TimeFunction unit(Expr format) {
    if (!(format instanceof Expr.Constant constant
        && constant.value() instanceof Value.Bytes name)) {
      return null;
    }
    int level = DateTimeUtils.parseTruncLevel(UTF8String.fromBytes(name.value()));
    return Arrays.stream(TimeFunction.values())
        .filter(
            unit ->
                unit.truncates()
                    && DateTimeUtils.parseTruncLevel(UTF8String.fromString(unit.name())) == level)
        .findFirst()
        .orElse(null);
  }
}
