package io.carbyne.api;

import io.carbyne.api.Internal.Clause;
import io.carbyne.api.Internal.Operation;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A condition on rows. It never changes, and means what it means in Spark's SQL:
 *
 * <ul>
 *   <li>A test of a null is neither true nor false, and so is its negation. Use {@link #isNull}.
 *   <li>NaN equals itself and is above every other number, and -0.0 equals 0.0.
 *   <li>Strings compare by code point. Those with a collation cannot be compared.
 * </ul>
 *
 * <p>A column is named in any letter case, and a field of a struct as in {@code "payer.town"}. A
 * value has the class of its column's {@link ColumnType.Kind}, or is any number for a numeric
 * column. Conditions nest up to 100 deep, where a run of ANDs or of ORs counts once.
 */
public final class Where {
  private static final int DEEPEST = 100;

  private final Clause clause;
  private final int depth;

  private Where(Operation operation, String column, List<Object> values, List<Where> operands) {
    this.clause = new Clause(operation, column, values, operands);
    this.depth = 1 + operands.stream().mapToInt(operand -> operand.depth).max().orElse(0);
    if (depth > DEEPEST) {
      throw new TableException(
          TableException.Reason.LIMIT_EXCEEDED,
          "The condition is nested deeper than the limit of " + DEEPEST + ". Flatten it.",
          null);
    }
  }

  private static Where test(Operation operation, String column, @Nullable Object... values) {
    List<Object> checked = new ArrayList<>();
    for (Object value : values) {
      if (value == null) {
        throw TableException.invalid(
            "Column " + column + " cannot be compared with null. Use isNull.");
      }
      checked.add(value instanceof byte[] bytes ? bytes.clone() : value);
    }
    return new Where(operation, column, List.copyOf(checked), List.of());
  }

  public static Where equal(String column, Object value) {
    return test(Operation.EQUAL, column, value);
  }

  public static Where notEqual(String column, Object value) {
    return not(equal(column, value));
  }

  public static Where less(String column, Object value) {
    return test(Operation.LESS, column, value);
  }

  public static Where lessOrEqual(String column, Object value) {
    return not(greater(column, value));
  }

  public static Where greater(String column, Object value) {
    return test(Operation.GREATER, column, value);
  }

  public static Where greaterOrEqual(String column, Object value) {
    return not(less(column, value));
  }

  /** The value is one of these, of which there may be any number. */
  public static Where in(String column, Collection<?> values) {
    return test(Operation.IN, column, values.toArray());
  }

  public static Where isNull(String column) {
    return test(Operation.IS_NULL, column);
  }

  public static Where isNotNull(String column) {
    return not(isNull(column));
  }

  /**
   * The text starts with this prefix. Here, and in {@link #endsWith} and {@link #contains}, no
   * character is a wildcard.
   */
  public static Where startsWith(String column, String text) {
    return test(Operation.STARTS_WITH, column, text);
  }

  public static Where endsWith(String column, String text) {
    return test(Operation.ENDS_WITH, column, text);
  }

  public static Where contains(String column, String text) {
    return test(Operation.CONTAINS, column, text);
  }

  /** SQL's {@code TEXT_MATCH}, as in {@code "note:harb*"}. It works on tables, and not on files. */
  public static Where textMatch(String query) {
    return test(Operation.TEXT_MATCH, "", query);
  }

  public static Where not(Where condition) {
    return condition.clause.operation() == Operation.NOT
        ? condition.clause.operands().get(0)
        : new Where(Operation.NOT, "", List.of(), List.of(condition));
  }

  public Where and(Where other) {
    return join(Operation.AND, other);
  }

  public Where or(Where other) {
    return join(Operation.OR, other);
  }

  private Where join(Operation junction, Where other) {
    List<Where> all = new ArrayList<>();
    for (Where side : List.of(this, other)) {
      all.addAll(side.clause.operation() == junction ? side.clause.operands() : List.of(side));
    }
    return new Where(junction, "", List.of(), List.copyOf(all));
  }

  Clause clause() {
    return clause;
  }

  @Override
  public String toString() {
    return (clause.column() + " " + clause.operation().name().toLowerCase(Locale.ROOT)).strip()
        + (clause.operands().isEmpty() ? clause.values() : clause.operands());
  }
}
