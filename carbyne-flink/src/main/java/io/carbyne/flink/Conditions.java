package io.carbyne.flink;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.carbyne.api.Internal;
import io.carbyne.api.Internal.Clause;
import io.carbyne.api.Internal.Operation;
import io.carbyne.api.Where;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Kind;
import io.carbyne.sdk.WhereTranslator;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.ChronoField;
import java.time.temporal.Temporal;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.apache.flink.table.expressions.CallExpression;
import org.apache.flink.table.expressions.FieldReferenceExpression;
import org.apache.flink.table.expressions.ResolvedExpression;
import org.apache.flink.table.expressions.ValueLiteralExpression;
import org.apache.flink.table.functions.BuiltInFunctionDefinitions;
import org.apache.flink.table.functions.FunctionDefinition;
import org.apache.flink.table.types.logical.LogicalTypeFamily;

/**
 * Translates the conditions that the scan evaluates exactly as Flink does. Flink has its own rules
 * for NaN, string order and char padding, so conditions that depend on them are left to Flink.
 */
record Conditions(WhereTranslator translator) {
  private record Comparison(
      BiFunction<String, Object, Where> straight,
      BiFunction<String, Object, Where> mirrored,
      boolean orders) {}

  private static final Map<FunctionDefinition, Comparison> COMPARISONS =
      Map.of(
          BuiltInFunctionDefinitions.EQUALS, new Comparison(Where::equal, Where::equal, false),
          BuiltInFunctionDefinitions.NOT_EQUALS,
              new Comparison(Where::notEqual, Where::notEqual, false),
          BuiltInFunctionDefinitions.LESS_THAN, new Comparison(Where::less, Where::greater, true),
          BuiltInFunctionDefinitions.LESS_THAN_OR_EQUAL,
              new Comparison(Where::lessOrEqual, Where::greaterOrEqual, true),
          BuiltInFunctionDefinitions.GREATER_THAN,
              new Comparison(Where::greater, Where::less, true),
          BuiltInFunctionDefinitions.GREATER_THAN_OR_EQUAL,
              new Comparison(Where::greaterOrEqual, Where::lessOrEqual, true));

  Optional<Where> translate(ResolvedExpression expression) {
    if (!(expression instanceof CallExpression call)) {
      return field(expression)
          .filter(field -> field.type().kind() == Kind.BOOLEAN)
          .map(field -> Where.equal(field.name(), true));
    }
    FunctionDefinition function = call.getFunctionDefinition();
    List<ResolvedExpression> operands = call.getResolvedChildren();
    Comparison comparison = COMPARISONS.get(function);
    if (comparison != null) {
      return compare(comparison.straight, comparison.orders, operands.get(0), operands.get(1))
          .or(
              () ->
                  compare(
                      comparison.mirrored, comparison.orders, operands.get(1), operands.get(0)));
    } else if (function.equals(BuiltInFunctionDefinitions.IS_NULL)) {
      return field(operands.get(0)).map(field -> Where.isNull(field.name()));
    } else if (function.equals(BuiltInFunctionDefinitions.IS_NOT_NULL)) {
      return field(operands.get(0)).map(field -> Where.isNotNull(field.name()));
    } else if (function.equals(BuiltInFunctionDefinitions.NOT)) {
      return translate(operands.get(0)).map(Where::not);
    } else if (function.equals(BuiltInFunctionDefinitions.AND)
        || function.equals(BuiltInFunctionDefinitions.OR)) {
      List<Where> parts =
          operands.stream().flatMap(operand -> translate(operand).stream()).toList();
      return (parts.size() == operands.size() ? parts.stream() : Stream.<Where>empty())
          .reduce(
              function.equals(BuiltInFunctionDefinitions.AND) ? Where::and : Conditions::either);
    }
    return Optional.empty();
  }

  /**
   * Combines two conditions with OR, and merges equalities on one column into an IN. Flink offers
   * an IN as a chain of ORs, which would cost one pass over the rows for each value.
   */
  private static Where either(Where left, Where right) {
    Clause first = Internal.clauseOf(left);
    Clause second = Internal.clauseOf(right);
    return isList(first) && isList(second) && first.column().equals(second.column())
        ? Where.in(
            first.column(),
            Stream.concat(first.values().stream(), second.values().stream()).toList())
        : left.or(right);
  }

  private static boolean isList(Clause clause) {
    return clause.operation() == Operation.EQUAL || clause.operation() == Operation.IN;
  }

  private Optional<Where> compare(
      BiFunction<String, Object, Where> test,
      boolean orders,
      ResolvedExpression column,
      ResolvedExpression value) {
    return field(column)
        .flatMap(
            field ->
                value instanceof ValueLiteralExpression literal && !literal.isNull()
                    ? value(field, literal, orders).map(given -> test.apply(field.name(), given))
                    : Optional.empty());
  }

  private Optional<Field> field(ResolvedExpression expression) {
    return expression instanceof FieldReferenceExpression column
        ? Optional.of(translator.field(column.getName()))
        : Optional.empty();
  }

  private static Optional<?> value(Field field, ValueLiteralExpression literal, boolean orders) {
    Object given = literal.getValueAs(Object.class).orElse(null);
    boolean fits =
        switch (field.type().kind()) {
          case BOOLEAN -> given instanceof Boolean;
          case TINYINT, SMALLINT, INT, BIGINT, DECIMAL ->
              literal.getOutputDataType().getLogicalType().is(LogicalTypeFamily.EXACT_NUMERIC)
                  && given instanceof Number;
          case DATE -> given instanceof LocalDate;
          case TIMESTAMP -> given instanceof Instant time && isInMicros(time);
          case TIMESTAMP_NTZ -> given instanceof LocalDateTime time && isInMicros(time);
          case STRING, VARCHAR ->
              given instanceof String text
                  && !orders
                  && !field.isCollated()
                  && UTF_8.newEncoder().canEncode(text);
          default -> false;
        };
    return fits ? Optional.ofNullable(given) : Optional.empty();
  }

  private static boolean isInMicros(Temporal time) {
    return time.get(ChronoField.NANO_OF_SECOND) % 1000 == 0;
  }
}
