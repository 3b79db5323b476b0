package io.carbyne.core.index;

import io.carbyne.api.index.Condition;
import io.carbyne.api.index.Key;
import io.carbyne.format.filter.Filter;
import io.carbyne.format.filter.Operator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Collects the bounds that the parts of a conjunction put on one column into one range of keys. */
final class IndexRange implements Filter.ValueTestVisitor<IndexRange.Effect> {
  /** What a test does to the range. */
  enum Effect {
    NONE,
    /** The test narrows the range, but a key inside the range may still fail it. */
    NARROWS,
    /** Every key inside the range passes the test. */
    SATISFIES
  }

  private Condition.Range range;

  private IndexRange(int position) {
    range = new Condition.Range(position, null, false, null, false);
  }

  /**
   * Returns the range, or empty if no part bounds the column.
   *
   * @param position the column's position in the index
   */
  static Optional<IndexPredicate> of(List<Filter> parts, int columnId, int position) {
    IndexRange bounds = new IndexRange(position);
    Set<Filter> used = new HashSet<>();
    Set<Filter> satisfied = new HashSet<>(Set.of(new Filter.IsNull(columnId, true)));
    for (Filter part : parts) {
      Effect effect =
          part instanceof Filter.ValueTest test && test.columnId() == columnId
              ? test.acceptTest(bounds)
              : Effect.NONE;
      if (effect != Effect.NONE) {
        used.add(part);
      }
      if (effect == Effect.SATISFIES) {
        satisfied.add(part);
      }
    }
    return used.isEmpty()
        ? Optional.empty()
        : Optional.of(new IndexPredicate(bounds.range, used, satisfied, false));
  }

  @Override
  public Effect compare(Filter.Compare test) {
    Operator operator = test.operator();
    if (operator == Operator.EQUAL || operator == Operator.NOT_EQUAL) {
      return Effect.NONE;
    }
    if (operator.accepts(1)) {
      raiseLow(Keys.of(test.value()), operator.accepts(0));
    } else {
      lowerHigh(Keys.of(test.value()), operator.accepts(0));
    }
    return Effect.SATISFIES;
  }

  @Override
  public Effect like(Filter.Like test) {
    List<byte[]> pieces = test.pattern().parts();
    if (test.negated() || pieces.get(0).length == 0) {
      return Effect.NONE;
    }
    narrowToPrefix(pieces.get(0));
    boolean onlyPrefix = pieces.size() == 2 && pieces.get(1).length == 0;
    return onlyPrefix ? Effect.SATISFIES : Effect.NARROWS;
  }

  @Override
  public Effect in(Filter.In test) {
    return Effect.NONE;
  }

  @Override
  public Effect joinKeys(Filter.JoinKeys test) {
    return Effect.NONE;
  }

  private void narrowToPrefix(byte[] prefix) {
    raiseLow(Key.of(prefix, 0, prefix.length), true);
    // Adding one to the prefix, with a carry, gives the first key that no longer starts with it.
    byte[] after = prefix.clone();
    int last = after.length - 1;
    while (last >= 0 && ++after[last] == 0) {
      last--;
    }
    if (last >= 0) {
      lowerHigh(Key.of(after, 0, last + 1), false);
    }
  }

  private void raiseLow(Key bound, boolean included) {
    Key low = range.low();
    int order = low == null ? 1 : bound.compareTo(low);
    if (order > 0 || (order == 0 && !included)) {
      range =
          new Condition.Range(range.column(), bound, included, range.high(), range.includesHigh());
    }
  }

  private void lowerHigh(Key bound, boolean included) {
    Key high = range.high();
    int order = high == null ? -1 : bound.compareTo(high);
    if (order < 0 || (order == 0 && !included)) {
      range =
          new Condition.Range(range.column(), range.low(), range.includesLow(), bound, included);
    }
  }
}
