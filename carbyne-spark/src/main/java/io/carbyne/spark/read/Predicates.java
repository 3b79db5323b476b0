package io.carbyne.spark.read;

import io.carbyne.core.expr.Comparison;
import io.carbyne.core.expr.Expr;
import io.carbyne.core.expr.FilterDerivation;
import io.carbyne.core.expr.Logic;
import io.carbyne.core.expr.ValueMatch;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Kind;
import io.carbyne.format.type.Schema;
import io.carbyne.format.type.Type;
import io.carbyne.spark.data.SparkTypes;
import io.carbyne.spark.data.SparkValues;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.connector.expressions.Expression;
import org.apache.spark.sql.connector.expressions.Literal;
import org.apache.spark.sql.connector.expressions.NamedReference;
import org.apache.spark.sql.connector.expressions.filter.Predicate;

/**
 * Translates the predicates of the data source interface, in which Spark gives runtime filters and
 * the conditions of deletes and overwrites. The slots of the results are field ids.
 */
public final class Predicates {
  private final Schema schema;
  private final FilterDerivation filters;

  public Predicates(Schema schema) {
    this.schema = schema;
    this.filters = new FilterDerivation(schema);
  }

  /** Translates a predicate, if a scan can evaluate it without Spark. */
  public Optional<Expr> translate(Predicate predicate) {
    return expr(predicate).filter(filters::canDerive);
  }

  /** Translates the conjunction of the predicates, if a scan can evaluate every one. */
  public Optional<Expr> translateAll(Predicate[] predicates) {
    return all(predicates).map(Logic::and).filter(filters::canDerive);
  }

  private Optional<List<Expr>> all(Expression[] expressions) {
    List<Expr> exprs =
        Arrays.stream(expressions).flatMap(expression -> expr(expression).stream()).toList();
    return exprs.size() == expressions.length ? Optional.of(exprs) : Optional.empty();
  }

  private Optional<Expr> expr(Expression expression) {
    if (expression instanceof Literal<?> literal) {
      // A binary null is declined, because Spark prints each pushed predicate and fails on that
      // literal.
      return SparkTypes.atomic(literal.dataType())
          .filter(
              type ->
                  !SparkTypes.isCollated(literal.dataType())
                      && (literal.value() != null || !type.equals(Type.BINARY)))
          .map(type -> SparkValues.toConstant(literal.value(), type));
    } else if (expression instanceof Predicate predicate) {
      return all(predicate.children()).flatMap(operands -> call(predicate.name(), operands));
    }
    return column(expression).map(Expr.class::cast);
  }

  private static Optional<Expr> call(String name, List<Expr> operands) {
    return switch (name) {
      case "AND" -> Optional.of(Logic.and(operands));
      case "OR" -> Optional.of(Logic.or(operands));
      case "NOT" -> Optional.of(Logic.not(operands.get(0)));
      case "IS_NULL" -> Optional.of(Logic.isNull(operands.get(0)));
      case "IS_NOT_NULL" -> Optional.of(Logic.not(Logic.isNull(operands.get(0))));
      case "BOOLEAN_EXPRESSION" -> Optional.of(operands.get(0));
      case "IN" ->
          operands.size() == 1
              ? Optional.of(Expr.Constant.of(false))
              : ValueMatch.inList(operands.get(0), operands.subList(1, operands.size()));
      case "STARTS_WITH" -> ValueMatch.Position.START.of(operands.get(0), operands.get(1));
      case "ENDS_WITH" -> ValueMatch.Position.END.of(operands.get(0), operands.get(1));
      case "CONTAINS" -> ValueMatch.Position.ANYWHERE.of(operands.get(0), operands.get(1));
      default -> Comparison.bySymbol(name, operands);
    };
  }

  /** The column, or the field inside structs, that an expression names. */
  Optional<Expr.Column> column(Expression expression) {
    if (!(expression instanceof NamedReference reference)) {
      return Optional.empty();
    }
    Optional<Field> field = Optional.empty();
    List<Field> candidates = schema.fields();
    for (String name : reference.fieldNames()) {
      field =
          candidates.stream()
              .filter(candidate -> candidate.name().equalsIgnoreCase(name))
              .findFirst();
      candidates =
          field
              .map(Field::type)
              .filter(type -> type.kind() == Kind.STRUCT)
              .map(Type::children)
              .orElse(List.of());
    }
    return field.map(Expr.Column::of);
  }
}
