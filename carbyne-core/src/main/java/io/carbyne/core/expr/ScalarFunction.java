package io.carbyne.core.expr;

import io.carbyne.format.filter.Filter;
import io.carbyne.format.type.Type;
import java.io.Serializable;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * Everything that the core knows about one function: its names, its types, when it fails, how it is
 * computed, and whether a scan can use it as a filter. {@link Abs} is an example to copy.
 *
 * <p>A function gives null for a null operand, unless {@link #seesNulls} says otherwise.
 */
public interface ScalarFunction extends Serializable {
  /** The name that definitions of pre-aggregates store, so it must never change. */
  String name();

  /**
   * The names, in lower case, of the engines' built-in functions that give exactly this function's
   * result wherever it does not fail. Connectors translate their calls with no code of their own.
   */
  default Set<String> sqlNames() {
    return Set.of();
  }

  /** Whether the function takes these operands and gives a result of this type. */
  boolean accepts(Type result, List<Expr> operands);

  /** Whether the call's types allow a row on which the function itself fails. */
  default boolean canFail(Expr.Call call) {
    return false;
  }

  /** Whether the function can give a value where an operand is null. */
  default boolean seesNulls() {
    return false;
  }

  /** False for a test that only a scan can decide, by {@link #toFilter}. */
  default boolean isComputable() {
    return true;
  }

  /** Makes the step that computes a call for one batch after another. */
  Step newStep(Expr.Call call, Function<Expr, Step> operands);

  /** The call as a filter on stored data, if there is one that means exactly the same. */
  default Optional<Filter> toFilter(Expr.Call call, FilterDerivation filters) {
    return Optional.empty();
  }

  /** A bound on the magnitude of a numeric result, given such a bound for each operand. */
  default double maxMagnitude(double[] operands) {
    return Double.POSITIVE_INFINITY;
  }

  /** The call as EXPLAIN shows it, given the text of its operands. */
  default String describe(List<String> operands) {
    return name().toLowerCase(Locale.ROOT) + "(" + String.join(", ", operands) + ")";
  }
}
