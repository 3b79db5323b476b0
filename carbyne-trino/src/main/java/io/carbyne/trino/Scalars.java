package io.carbyne.trino;

import io.carbyne.core.expr.Arithmetic;
import io.carbyne.core.expr.ExactTypes;
import io.carbyne.core.expr.Expr;
import io.carbyne.core.expr.Functions;
import io.carbyne.format.type.Type;
import io.carbyne.format.type.Value;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.expression.Call;
import io.trino.spi.expression.ConnectorExpression;
import io.trino.spi.expression.Constant;
import io.trino.spi.expression.FunctionName;
import io.trino.spi.expression.StandardFunctions;
import io.trino.spi.expression.Variable;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** Translates arithmetic that never rounds, and the functions that the core's registry knows. */
record Scalars(Map<String, ColumnHandle> columns) {
  private static final Map<FunctionName, Arithmetic> OPERATORS =
      Map.of(
          StandardFunctions.ADD_FUNCTION_NAME, Arithmetic.ADD,
          StandardFunctions.SUBTRACT_FUNCTION_NAME, Arithmetic.SUBTRACT,
          StandardFunctions.MULTIPLY_FUNCTION_NAME, Arithmetic.MULTIPLY,
          StandardFunctions.CAST_FUNCTION_NAME, Arithmetic.CAST);

  Optional<Expr> translate(ConnectorExpression expression) {
    return TrinoTypes.toScalarType(expression.getType())
        .flatMap(type -> translate(expression, type));
  }

  private Optional<Expr> translate(ConnectorExpression expression, Type type) {
    return switch (expression) {
      case Variable variable ->
          Optional.ofNullable((TrinoColumn) columns.get(variable.getName())).map(TrinoColumn::expr);
      case Constant constant ->
          Optional.ofNullable(constant.getValue())
              .map(value -> new Expr.Constant(TrinoTypes.toValue(type, value), type));
      case Call call ->
          Conditions.all(call.getArguments().stream().map(this::translate))
              .flatMap(operands -> call(call.getFunctionName(), type, operands));
      default -> Optional.empty();
    };
  }

  private static Optional<Expr> call(FunctionName name, Type type, List<Expr> operands) {
    Arithmetic operator = OPERATORS.get(name);
    if (operator != null) {
      return exactly(operator, type, operands);
    } else if (name.equals(StandardFunctions.NEGATE_FUNCTION_NAME)) {
      // Pre-aggregates store a negation in this form.
      Expr minusOne = new Expr.Constant(Value.of(-1), Type.TINYINT);
      return exactly(Arithmetic.MULTIPLY, type, List.of(operands.getFirst(), minusOne));
    }
    // Only built-in functions have no schema, so this excludes a user's function of the same name.
    return Functions.bySqlName(name.getName())
        .filter(function -> name.getCatalogSchema().isEmpty())
        .flatMap(function -> Expr.Call.ifValid(function, type, operands));
  }

  /**
   * Translates an operation only if it needs no rounding. Trino and the core do not always round
   * alike, for example in a cast from decimal to integer.
   */
  private static Optional<Expr> exactly(Arithmetic operator, Type result, List<Expr> operands) {
    IntStream scales = operands.stream().mapToInt(operand -> operand.type().scale());
    int exactScale = operator == Arithmetic.MULTIPLY ? scales.sum() : scales.max().orElse(0);
    return ExactTypes.isExact(result)
            && operands.stream().map(Expr::type).allMatch(ExactTypes::isExact)
            && result.scale() >= exactScale
        ? Expr.Call.ifValid(operator, result, operands)
        : Optional.empty();
  }
}
