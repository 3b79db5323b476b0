package io.carbyne.sdk;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.carbyne.api.Internal;
import io.carbyne.api.Internal.Clause;
import io.carbyne.api.Where;
import io.carbyne.core.meta.Columns;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import io.carbyne.format.filter.Filter;
import io.carbyne.format.filter.Operator;
import io.carbyne.format.filter.Wildcards;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Kind;
import io.carbyne.format.type.Type;
import io.carbyne.format.type.Value;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** Turns a condition into a filter on a source's fields. */
public record Filters(RowSource source) {
  private static final byte[] ANY = {};

  public Filter of(Where where) {
    Clause clause = Internal.clauseOf(where);
    return switch (clause.operation()) {
      case AND -> Filter.and(clause.operands().stream().map(this::of).toList());
      case OR -> Filter.or(clause.operands().stream().map(this::of).toList());
      case NOT -> of(clause.operands().get(0)).negate();
      case IS_NULL -> new Filter.IsNull(field(clause.column()).id(), false);
      case TEXT_MATCH -> source.textSearch((String) clause.values().get(0));
      case EQUAL, IN -> in(comparable(clause), clause.values());
      case LESS, GREATER -> order(comparable(clause), clause);
      case STARTS_WITH -> like(clause, text(clause), ANY);
      case ENDS_WITH -> like(clause, ANY, text(clause));
      case CONTAINS -> like(clause, ANY, text(clause), ANY);
    };
  }

  private static Filter in(Field field, List<Object> values) {
    List<Value> held =
        values.stream()
            .map(value -> literal(field, value))
            .filter(Literal::exact)
            .map(Literal::floor)
            .map(Objects::requireNonNull)
            .toList();
    return switch (held.size()) {
      case 0 -> never(field);
      case 1 -> new Filter.Compare(field.id(), Operator.EQUAL, held.get(0));
      default -> Filter.in(field.id(), held, false);
    };
  }

  private static Filter order(Field field, Clause clause) {
    Literal literal = literal(field, clause.values().get(0));
    Value floor = literal.floor();
    boolean less = clause.operation() == Internal.Operation.LESS;
    if (floor == null) {
      return less ? never(field) : never(field).negate();
    }
    return new Filter.Compare(
        field.id(),
        !less ? Operator.GREATER : literal.exact() ? Operator.LESS : Operator.LESS_OR_EQUAL,
        floor);
  }

  /** False for every value and unknown for a null, so that its negation leaves out nulls too. */
  private static Filter never(Field field) {
    return Filter.and(List.of(new Filter.IsNull(field.id(), false), Filter.Constant.UNKNOWN));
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

  /** What Spark makes of a value before it compares it with a column. */
  private static Object coerced(Object value, Type type) {
    return switch (type.kind()) {
      case CHAR -> value instanceof String text ? padded(text, type.precision()) : value;
      case FLOAT, DOUBLE -> value instanceof Number number ? number.doubleValue() : value;
      default -> value;
    };
  }

  /** Spaces at the end of a char do not count. */
  private static String padded(String text, int length) {
    int end = text.length();
    while (end > 0 && text.charAt(end - 1) == ' ') {
      end--;
    }
    return text.substring(0, end) + " ".repeat(Math.max(0, length - text.codePointCount(0, end)));
  }

  private static byte[] text(Clause clause) {
    return ((String) clause.values().get(0)).getBytes(UTF_8);
  }

  private Filter like(Clause clause, byte[]... parts) {
    Field field = comparable(clause);
    if (!Set.of(Kind.STRING, Kind.CHAR, Kind.VARCHAR).contains(field.type().kind())) {
      throw CarbyneException.invalid(
          "Column %s is %s, and has no text to search. Compare it instead.",
          field.name(), field.type());
    }
    boolean isText = Literal.of(clause.values().get(0), Type.STRING) != null;
    return isText ? new Filter.Like(field.id(), new Wildcards(parts), false) : never(field);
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

  /** A name that has a dot in it wins over the field of a struct. */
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
