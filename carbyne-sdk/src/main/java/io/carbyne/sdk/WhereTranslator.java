package io.carbyne.sdk;

import io.carbyne.api.Internal;
import io.carbyne.api.Internal.Clause;
import io.carbyne.api.Where;
import io.carbyne.core.expr.Comparison;
import io.carbyne.core.expr.Expr;
import io.carbyne.core.expr.Logic;
import io.carbyne.core.expr.TextMatch;
import io.carbyne.core.expr.ValueMatch;
import io.carbyne.core.meta.Columns;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Kind;
import io.carbyne.format.type.Type;
import io.carbyne.format.type.Value;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** Translates a condition to an expression over a source's field ids, which a scan can evaluate. */
public record WhereTranslator(RowSource source) {
  private static final Value ANY = Value.of("");

  public Expr of(Where where) {
    Clause clause = Internal.clauseOf(where);
    return switch (clause.operation()) {
      case AND -> Logic.and(clause.operands().stream().map(this::of).toList());
      case OR -> Logic.or(clause.operands().stream().map(this::of).toList());
      case NOT -> Logic.not(of(clause.operands().get(0)));
      case IS_NULL -> Logic.isNull(Expr.Column.of(field(clause.column())));
      case TEXT_MATCH -> textMatch((String) clause.values().get(0));
      case EQUAL, IN -> in(comparable(clause), clause.values());
      case LESS, GREATER -> order(comparable(clause), clause);
      case STARTS_WITH -> like(clause, text(clause), ANY);
      case ENDS_WITH -> like(clause, ANY, text(clause));
      case CONTAINS -> like(clause, ANY, text(clause), ANY);
    };
  }

  private Expr textMatch(String query) {
    TextMatch search = source.parseTextMatch(query);
    List<Expr> columns =
        search.columnNames().stream().<Expr>map(name -> Expr.Column.of(field(name))).toList();
    return new Expr.Call(search, Type.BOOLEAN, columns);
  }

  private static Expr in(Field field, List<Object> values) {
    List<Value> held =
        values.stream()
            .map(value -> literal(field, value))
            .filter(Literal::exact)
            .map(Literal::floor)
            .map(Objects::requireNonNull)
            .toList();
    return switch (held.size()) {
      case 0 -> never(field);
      case 1 -> compare(field, Comparison.EQUAL, held.get(0));
      default -> ValueMatch.in(Expr.Column.of(field), held);
    };
  }

  private static Expr order(Field field, Clause clause) {
    Literal literal = literal(field, clause.values().get(0));
    Value floor = literal.floor();
    boolean less = clause.operation() == Internal.Operation.LESS;
    if (floor == null) {
      return less ? never(field) : Logic.not(never(field));
    }
    Comparison below = literal.exact() ? Comparison.LESS : Comparison.LESS_OR_EQUAL;
    return compare(field, less ? below : Comparison.GREATER, floor);
  }

  private static Expr compare(Field field, Comparison comparison, Value value) {
    Expr column = Expr.Column.of(field);
    return comparison.of(column, new Expr.Constant(value, column.type()));
  }

  /**
   * Returns a condition that is false for every value and unknown for null, so that its negation
   * also excludes nulls.
   */
  private static Expr never(Field field) {
    return Logic.and(
        List.of(Logic.isNull(Expr.Column.of(field)), new Expr.Constant(null, Type.BOOLEAN)));
  }

  private static Literal literal(Field field, Object value) {
    Type type = field.type();
    Literal literal = Literal.of(coerced(value, type), type);
    if (literal == null) {
      throw CarbyneException.invalid(
          "Column %s is %s, and cannot be compared with %s. Convert the value.",
          field.name(), type, CellWriter.describe(value));
    }
    return literal;
  }

  /** Coerces a value as Spark does before comparing it with a column. */
  private static Object coerced(Object value, Type type) {
    return switch (type.kind()) {
      case CHAR -> value instanceof String text ? padded(text, type.precision()) : value;
      case FLOAT, DOUBLE -> value instanceof Number number ? number.doubleValue() : value;
      default -> value;
    };
  }

  /** Pads text to a char's length, ignoring any trailing spaces that it already has. */
  private static String padded(String text, int length) {
    int end = text.length();
    while (end > 0 && text.charAt(end - 1) == ' ') {
      end--;
    }
    return text.substring(0, end) + " ".repeat(Math.max(0, length - text.codePointCount(0, end)));
  }

  private static Value text(Clause clause) {
    return Value.of((String) clause.values().get(0));
  }

  private Expr like(Clause clause, Value... parts) {
    Field field = comparable(clause);
    if (!Set.of(Kind.STRING, Kind.CHAR, Kind.VARCHAR).contains(field.type().kind())) {
      throw CarbyneException.invalid(
          "Column %s is %s, and has no text to search. Compare it instead.",
          field.name(), field.type());
    }
    boolean isText = Literal.of(clause.values().get(0), Type.STRING) != null;
    return isText ? ValueMatch.like(Expr.Column.of(field), List.of(parts)) : never(field);
  }

  private Field comparable(Clause clause) {
    Field field = field(clause.column());
    if (field.isCollated()) {
      throw new CarbyneException(
          ErrorCode.UNSUPPORTED,
          "Column %s has a collation, which only Spark can compare by. Test its values as you read them."
              .formatted(field.name()));
    }
    return field;
  }

  /**
   * Resolves a dotted path. A column whose name contains the dot takes precedence over a struct's
   * field.
   */
  public Field field(String path) {
    List<Field> candidates = source.schema().fields();
    String rest = path;
    while (rest.contains(".")
        && candidates.stream().map(Field::name).noneMatch(rest::equalsIgnoreCase)) {
      Field parent = Columns.find(candidates, rest.substring(0, rest.indexOf('.')));
      if (parent.type().kind() != Kind.STRUCT) {
        throw CarbyneException.invalid(
            "There is no column '%s': %s is %s, and not a struct.",
            path, parent.name(), parent.type());
      }
      candidates = parent.type().children();
      rest = rest.substring(rest.indexOf('.') + 1);
    }
    return Columns.find(candidates, rest);
  }
}
