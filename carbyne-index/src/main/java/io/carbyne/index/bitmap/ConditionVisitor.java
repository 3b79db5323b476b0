package io.carbyne.index.bitmap;

import io.carbyne.api.index.Condition;

/**
 * Has a method for each kind of condition that a bitmap index knows, so that the compiler keeps
 * choosing conditions and searching for them in step. {@link Condition} is not sealed, since later
 * releases may add kinds.
 *
 * @param <E> the exception that the methods may throw
 */
interface ConditionVisitor<R, E extends Exception> {
  R in(Condition.In condition) throws E;

  R range(Condition.Range condition) throws E;

  R isNull(Condition.IsNull condition) throws E;

  R atKey(Condition.AtKey condition) throws E;

  R not(Condition.Not condition) throws E;

  R or(Condition.Or condition) throws E;

  /** Handles a text search, or a kind of condition that a later release added. */
  R other(Condition condition) throws E;

  default R visit(Condition condition) throws E {
    if (condition instanceof Condition.In in) {
      return in(in);
    } else if (condition instanceof Condition.Range range) {
      return range(range);
    } else if (condition instanceof Condition.IsNull isNull) {
      return isNull(isNull);
    } else if (condition instanceof Condition.AtKey atKey) {
      return atKey(atKey);
    } else if (condition instanceof Condition.Not not) {
      return not(not);
    } else if (condition instanceof Condition.Or or) {
      return or(or);
    }
    return other(condition);
  }
}
