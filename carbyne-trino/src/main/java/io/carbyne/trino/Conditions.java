package io.carbyne.trino;

import static io.trino.spi.expression.StandardFunctions.AND_FUNCTION_NAME;
import static io.trino.spi.expression.StandardFunctions.ARRAY_CONSTRUCTOR_FUNCTION_NAME;
import static io.trino.spi.expression.StandardFunctions.EQUAL_OPERATOR_FUNCTION_NAME;
import static io.trino.spi.expression.StandardFunctions.GREATER_THAN_OPERATOR_FUNCTION_NAME;
import static io.trino.spi.expression.StandardFunctions.GREATER_THAN_OR_EQUAL_OPERATOR_FUNCTION_NAME;
import static io.trino.spi.expression.StandardFunctions.IN_PREDICATE_FUNCTION_NAME;
import static io.trino.spi.expression.StandardFunctions.IS_NULL_FUNCTION_NAME;
import static io.trino.spi.expression.StandardFunctions.LESS_THAN_OPERATOR_FUNCTION_NAME;
import static io.trino.spi.expression.StandardFunctions.LESS_THAN_OR_EQUAL_OPERATOR_FUNCTION_NAME;
import static io.trino.spi.expression.StandardFunctions.LIKE_FUNCTION_NAME;
import static io.trino.spi.expression.StandardFunctions.NOT_EQUAL_OPERATOR_FUNCTION_NAME;
import static io.trino.spi.expression.StandardFunctions.NOT_FUNCTION_NAME;
import static io.trino.spi.expression.StandardFunctions.OR_FUNCTION_NAME;

import io.airlift.slice.Slice;
import io.carbyne.core.expr.Comparison;
import io.carbyne.core.expr.Expr;
import io.carbyne.core.expr.Logic;
import io.carbyne.core.expr.ValueMatch;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.expression.Call;
import io.trino.spi.expression.ConnectorExpression;
import io.trino.spi.expression.Constant;
import io.trino.spi.expression.FunctionName;
import io.trino.spi.expression.Variable;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Translates the conditions that Trino cannot express as a domain of one column, such as LIKE or an
 * OR of two columns, if the scan evaluates them exactly as Trino does.
 */
record Conditions(Map<String, ColumnHandle> columns) {
  private static final Map<FunctionName, String> SYMBOLS =
      Map.of(
          EQUAL_OPERATOR_FUNCTION_NAME, "=",
          NOT_EQUAL_OPERATOR_FUNCTION_NAME, "<>",
          LESS_THAN_OPERATOR_FUNCTION_NAME, "<",
          LESS_THAN_OR_EQUAL_OPERATOR_FUNCTION_NAME, "<=",
          GREATER_THAN_OPERATOR_FUNCTION_NAME, ">",
          GREATER_THAN_OR_EQUAL_OPERATOR_FUNCTION_NAME, ">=");

  Optional<Expr> translate(ConnectorExpression condition) {
    if (!(condition instanceof Call call)) {
      return Optional.empty();
    }
    FunctionName name = call.getFunctionName();
    List<ConnectorExpression> operands = call.getArguments();
    String symbol = SYMBOLS.get(name);
    if (symbol != null) {
      return compare(symbol, operands.get(0), operands.get(1));
    } else if (name.equals(AND_FUNCTION_NAME)) {
      return all(operands.stream().map(this::translate)).map(Logic::and);
    } else if (name.equals(OR_FUNCTION_NAME)) {
      return all(operands.stream().map(this::translate)).map(Logic::or);
    } else if (name.equals(NOT_FUNCTION_NAME)) {
      return translate(operands.get(0)).map(Logic::not);
    } else if (name.equals(IS_NULL_FUNCTION_NAME)) {
      return column(operands.get(0)).map(column -> Logic.isNull(column.expr()));
    } else if (name.equals(IN_PREDICATE_FUNCTION_NAME)
        && operands.get(1) instanceof Call list
        && list.getFunctionName().equals(ARRAY_CONSTRUCTOR_FUNCTION_NAME)) {
      return in(operands.get(0), list.getArguments());
    }
    return name.equals(LIKE_FUNCTION_NAME) && operands.size() == 2
        ? like(operands.get(0), operands.get(1))
        : Optional.empty();
  }

  /** Returns the translations of all the parts, or nothing if any part has none. */
  static <T> Optional<List<T>> all(Stream<Optional<T>> parts) {
    List<Optional<T>> each = parts.toList();
    return each.stream().allMatch(Optional::isPresent)
        ? Optional.of(each.stream().map(Optional::get).toList())
        : Optional.empty();
  }

  private Optional<Expr> compare(
      String symbol, ConnectorExpression left, ConnectorExpression right) {
    return all(Stream.of(
            comparable(left).or(() -> constant(left, right)),
            comparable(right).or(() -> constant(right, left))))
        .flatMap(sides -> Comparison.bySymbol(symbol, sides));
  }

  private Optional<Expr> in(ConnectorExpression column, List<ConnectorExpression> members) {
    return comparable(column)
        .flatMap(
            value ->
                all(members.stream().map(member -> constant(member, column)))
                    .flatMap(constants -> ValueMatch.inList(value, constants)));
  }

  private Optional<Expr> like(ConnectorExpression column, ConnectorExpression pattern) {
    return pattern instanceof Constant constant && constant.getValue() instanceof Slice text
        ? comparable(column).flatMap(value -> ValueMatch.like(value, text.toStringUtf8()))
        : Optional.empty();
  }

  /**
   * Translates a constant, if it is not null and has the type of the column that it is compared
   * with.
   */
  private Optional<Expr> constant(ConnectorExpression expression, ConnectorExpression column) {
    Object value =
        expression instanceof Constant constant && constant.getType().equals(column.getType())
            ? constant.getValue()
            : null;
    return value == null
        ? Optional.empty()
        : comparable(column)
            .map(Expr::type)
            .map(type -> new Expr.Constant(TrinoTypes.toValue(type, value), type));
  }

  /**
   * Translates a column that is safe to compare. In Trino a comparison with NaN and its opposite
   * are both false, which no filter can express.
   */
  private Optional<Expr> comparable(ConnectorExpression expression) {
    return column(expression)
        .filter(column -> TrinoTypes.comparesAlike(column.field()))
        .map(TrinoColumn::expr);
  }

  private Optional<TrinoColumn> column(ConnectorExpression expression) {
    return expression instanceof Variable variable
            && columns.get(variable.getName()) instanceof TrinoColumn column
        ? Optional.of(column)
        : Optional.empty();
  }
}
