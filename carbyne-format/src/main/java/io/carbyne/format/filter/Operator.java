package io.carbyne.format.filter;

/**
 * A comparison operator, defined by whether it accepts a left side that is less, equal or greater.
 */
public enum Operator {
  EQUAL("=", false, true, false),
  NOT_EQUAL("<>", true, false, true),
  LESS("<", true, false, false),
  LESS_OR_EQUAL("<=", true, true, false),
  GREATER(">", false, false, true),
  GREATER_OR_EQUAL(">=", false, true, true);

  private final String symbol;
  private final boolean less;
  private final boolean equal;
  private final boolean greater;

  Operator(String symbol, boolean less, boolean equal, boolean greater) {
    this.symbol = symbol;
    this.less = less;
    this.equal = equal;
    this.greater = greater;
  }

  public String symbol() {
    return symbol;
  }

  /** Whether the comparison holds, given the result of {@code left.compareTo(right)}. */
  public boolean accepts(int comparison) {
    return comparison < 0 ? less : comparison == 0 ? equal : greater;
  }

  /** The same comparison with its sides swapped. */
  public Operator mirrored() {
    return switch (this) {
      case EQUAL, NOT_EQUAL -> this;
      case LESS -> GREATER;
      case LESS_OR_EQUAL -> GREATER_OR_EQUAL;
      case GREATER -> LESS;
      case GREATER_OR_EQUAL -> LESS_OR_EQUAL;
    };
  }

  public Operator opposite() {
    return switch (this) {
      case EQUAL -> NOT_EQUAL;
      case NOT_EQUAL -> EQUAL;
      case LESS -> GREATER_OR_EQUAL;
      case LESS_OR_EQUAL -> GREATER;
      case GREATER -> LESS_OR_EQUAL;
      case GREATER_OR_EQUAL -> LESS;
    };
  }
}
