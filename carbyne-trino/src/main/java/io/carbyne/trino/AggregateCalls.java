package io.carbyne.trino;

import io.carbyne.core.expr.Arithmetic;
import io.carbyne.core.expr.Expr;
import io.carbyne.core.expr.Measure;
import io.carbyne.core.expr.Measure.Reduction;
import io.carbyne.core.plan.ScanStatistics;
import io.carbyne.format.type.Kind;
import io.carbyne.format.type.Layout;
import io.carbyne.format.type.Type;
import io.trino.spi.connector.AggregateFunction;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.expression.Variable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Translates Trino's aggregate functions to expressions over the core's measures, where the result
 * is exactly Trino's, and collects the measures that they need.
 */
final class AggregateCalls {
  // The core fails a sum that nears the end of its range, and Trino cannot recompute it.
  private static final double MAX_LONG_SUM = 0x1p62;
  private static final double MAX_WIDE_SUM = 1e37;

  /** Trino averages integers by adding them up as doubles, which round larger sums. */
  private static final double MAX_EXACT_DOUBLE = 0x1p53;

  private final ScanStatistics statistics;
  private final Map<String, ColumnHandle> columns;
  private final int firstSlot;
  private final List<Measure> measures = new ArrayList<>();

  /** The measures are given consecutive slots, starting at {@code firstSlot}. */
  AggregateCalls(ScanStatistics statistics, Map<String, ColumnHandle> columns, int firstSlot) {
    this.statistics = statistics;
    this.columns = columns;
    this.firstSlot = firstSlot;
  }

  List<Measure> measures() {
    return measures;
  }

  Optional<ComputedColumn> translate(AggregateFunction call) {
    String name = call.getFunctionName();
    if (call.isDistinct() || call.getFilter().isPresent() || !call.getSortItems().isEmpty()) {
      return Optional.empty();
    } else if (name.equals("count") && call.getArguments().isEmpty()) {
      return Optional.of(ComputedColumn.of("count(*)", Type.BIGINT, columnOf(Measure.ROWS)));
    } else if (call.getArguments().size() == 1
        && call.getArguments().getFirst() instanceof Variable variable
        && columns.get(variable.getName()) instanceof TrinoColumn argument) {
      // A minimum or a maximum keeps the length of its argument's varchar.
      return result(name, argument)
          .map(
              value ->
                  ComputedColumn.of(
                      name + "(" + argument + ")",
                      value.type().equals(Type.STRING) ? argument.field().type() : value.type(),
                      value));
    }
    return Optional.empty();
  }

  private Optional<Expr> result(String function, TrinoColumn argument) {
    Expr input = argument.expr();
    boolean ordered = TrinoTypes.comparesAlike(argument.field());
    return switch (function) {
      case "count" -> measureIf(!input.type().isNested(), Reduction.COUNT, argument.unwidened());
      case "min" -> measureIf(ordered, Reduction.MIN, input);
      case "max" -> measureIf(ordered, Reduction.MAX, input);
      case "sum" -> sum(input);
      case "avg" -> average(input);
      default -> Optional.empty();
    };
  }

  /**
   * Sums of floats are never pushed down: statistics do not bound them, and the result depends on
   * the order of the rows.
   */
  private Optional<Expr> sum(Expr input) {
    Type type = input.type();
    double limit = type.layout() == Layout.INTEGRAL ? MAX_LONG_SUM : MAX_WIDE_SUM;
    boolean unscaled = type.kind() == Kind.DECIMAL && type.layout() == Layout.INTEGRAL;
    return measureIf(statistics.sumsStayBelow(input, limit), Reduction.SUM, input)
        .map(
            sum ->
                unscaled
                    ? Arithmetic.asDecimal(sum, Type.decimal(Type.MAX_DECIMAL_DIGITS, type.scale()))
                    : sum);
  }

  /**
   * Trino and the core both round a decimal's average half up, to the decimal's own scale. Where
   * the count is zero the sum is null, so the division cannot fail.
   */
  private Optional<Expr> average(Expr input) {
    boolean decimal = input.type().kind() == Kind.DECIMAL;
    if (!decimal && !statistics.sumsStayBelow(input, MAX_EXACT_DOUBLE)) {
      return Optional.empty();
    }
    return sum(input)
        .map(
            sum -> {
              Expr count = columnOf(new Measure(Reduction.COUNT, input));
              return decimal
                  ? Expr.Call.of(Arithmetic.DIVIDE, input.type(), sum, count)
                  : Expr.Call.of(Arithmetic.DIVIDE, Type.DOUBLE, asDouble(sum), asDouble(count));
            });
  }

  private static Expr asDouble(Expr integer) {
    return Expr.Call.of(Arithmetic.CAST, Type.DOUBLE, integer);
  }

  private Optional<Expr> measureIf(boolean exact, Reduction reduction, Expr input) {
    return exact ? Optional.of(columnOf(new Measure(reduction, input))) : Optional.empty();
  }

  private Expr columnOf(Measure measure) {
    if (!measures.contains(measure)) {
      measures.add(measure);
    }
    return new Expr.Column(firstSlot + measures.indexOf(measure), measure.type());
  }
}
