package io.carbyne.core.expr;

import io.carbyne.format.filter.Operator;
import org.jspecify.annotations.Nullable;

/**
 * What a {@link Expr.Call} does. A null operand gives null, unless said otherwise. The names are
 * stored in the definitions of pre-aggregates.
 */
public enum Operation {
  /** Exact numbers of any types, rounded half up to the result's scale; or floats of one type. */
  ADD,
  SUBTRACT,
  MULTIPLY,
  /** Decimals or doubles. It fails on a zero divisor. */
  DIVIDE,
  /** Integers, rounded towards zero. */
  QUOTIENT,
  /** Integers, with the sign of the dividend. */
  REMAINDER,
  ABS,
  /**
   * From an exact number or boolean to any number, or from float to double. Digits that an integer
   * has no room for are cut, and a decimal's are rounded half up.
   */
  CAST,
  /** Comparisons take operands of one layout and scale. */
  EQUAL(Operator.EQUAL),
  LESS(Operator.LESS),
  LESS_OR_EQUAL(Operator.LESS_OR_EQUAL),
  GREATER(Operator.GREATER),
  GREATER_OR_EQUAL(Operator.GREATER_OR_EQUAL),
  /** A value, and then constants that are not null. */
  IN,
  /** A string, and then the constant parts of a pattern, between which anything may stand. */
  LIKE,
  /** Never null. */
  IS_NULL,
  NOT,
  /** Three-valued. The right side cannot fail a row that the left one decides. */
  AND,
  OR,
  /** Pairs of condition and value, and last the value for the other rows. */
  CASE,
  /** The first that is not null. */
  COALESCE;

  final @Nullable Operator comparison;

  Operation() {
    this(null);
  }

  Operation(@Nullable Operator comparison) {
    this.comparison = comparison;
  }

  /** Whether it can give a value where an operand is null. */
  public boolean seesNulls() {
    return this == IS_NULL || this == AND || this == OR || this == CASE || this == COALESCE;
  }
}
