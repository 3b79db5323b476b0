package io.carbyne.core.expr;

import io.carbyne.format.type.Value;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.function.IntFunction;

/** Writes expressions as EXPLAIN shows them, given the name of each slot. */
public record ExprText(IntFunction<String> names) implements Expr.Visitor<String> {
  public String of(Expr expr) {
    return expr.accept(this);
  }

  public List<String> ofEach(List<? extends Expr> exprs) {
    return exprs.stream().map(this::of).toList();
  }

  public String of(Measure measure) {
    return measure.reduction().name().toLowerCase(Locale.ROOT) + "(" + of(measure.input()) + ")";
  }

  @Override
  public String column(Expr.Column column) {
    return names.apply(column.slot());
  }

  @Override
  public String constant(Expr.Constant constant) {
    Value value = constant.value();
    if (value == null) {
      return "NULL";
    }
    return switch (constant.type().kind()) {
      case BOOLEAN -> Boolean.toString(!value.equals(Value.of(0)));
      case DECIMAL -> new BigDecimal(value.toUnscaled(), constant.type().scale()).toPlainString();
      case DATE -> LocalDate.ofEpochDay(value.toUnscaled().longValue()).toString();
      case TIMESTAMP -> instant(value).toString();
      case TIMESTAMP_NTZ -> LocalDateTime.ofInstant(instant(value), ZoneOffset.UTC).toString();
      case BINARY -> "X'" + HexFormat.of().formatHex(((Value.Bytes) value).value()) + "'";
      default -> value.toString();
    };
  }

  private static Instant instant(Value micros) {
    return Instant.EPOCH.plus(micros.toUnscaled().longValue(), ChronoUnit.MICROS);
  }

  @Override
  public String call(Expr.Call call) {
    if (call.calls(Logic.NOT) && call.operand(0).calls(Logic.IS_NULL)) {
      return of(call.operand(0).operands().get(0)) + " IS NOT NULL";
    }
    return call.function().describe(ofEach(call.operands()));
  }

  @Override
  public String time(Expr.Time time) {
    return time.function().name().toLowerCase(Locale.ROOT) + "(" + of(time.input()) + ")";
  }
}
