package io.carbyne.index.bitmap;

import io.carbyne.api.index.Condition;
import io.carbyne.api.index.Key;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.roaringbitmap.RoaringBitmap;

/**
 * Evaluates conditions in one stripe. A negated test keeps only the rows where the test is false,
 * not those where it is unknown.
 */
final class StripeSearch {
  /** A range over more blocks has thousands of values, whose union costs more than a scan. */
  private static final int MAX_RANGE_BLOCKS = 4;

  private final Stripe stripe;
  private final WhereTrue whereTrue = new WhereTrue();
  private boolean gaveUp;

  StripeSearch(Stripe stripe) {
    this.stripe = stripe;
  }

  /** Whether a range was too wide, in which case the result must be ignored. */
  boolean gaveUp() {
    return gaveUp;
  }

  RoaringBitmap all(List<Condition> conditions) throws IOException {
    RoaringBitmap rows =
        conditions.isEmpty() ? stripe.everyRow() : whereTrue.visit(conditions.get(0));
    for (int i = 1; i < conditions.size() && !rows.isEmpty(); i++) {
      if (conditions.get(i) instanceof Condition.Not not) {
        keepFalse(rows, not.test());
      } else {
        rows.and(whereTrue.visit(conditions.get(i)));
      }
    }
    return rows;
  }

  /** Finds the rows for which the visited condition is true. */
  private final class WhereTrue implements ConditionVisitor<RoaringBitmap, IOException> {
    @Override
    public RoaringBitmap in(Condition.In condition) throws IOException {
      return withKeys(Terms.beforeValues(condition.column()), condition);
    }

    @Override
    public RoaringBitmap range(Condition.Range condition) throws IOException {
      return inRange(Terms.beforeValues(condition.column()), condition);
    }

    @Override
    public RoaringBitmap isNull(Condition.IsNull condition) throws IOException {
      return rowsOf(Terms.ofNull(condition.column()));
    }

    @Override
    public RoaringBitmap atKey(Condition.AtKey condition) throws IOException {
      if (condition.test() instanceof Condition.In in) {
        return withKeys(Terms.beforeValuesAt(in.column(), condition.key()), in);
      } else if (condition.test() instanceof Condition.Range range) {
        return inRange(Terms.beforeValuesAt(range.column(), condition.key()), range);
      } else if (condition.test() instanceof Condition.IsNull) {
        return RoaringBitmap.andNot(stripe.everyRow(), withValue(condition));
      }
      throw unsupported(condition);
    }

    @Override
    public RoaringBitmap not(Condition.Not condition) throws IOException {
      RoaringBitmap rows = stripe.everyRow();
      keepFalse(rows, condition.test());
      return rows;
    }

    @Override
    public RoaringBitmap or(Condition.Or condition) throws IOException {
      RoaringBitmap rows = new RoaringBitmap();
      for (List<Condition> alternative : condition.alternatives()) {
        rows.or(all(alternative));
      }
      return rows;
    }

    @Override
    public RoaringBitmap other(Condition condition) {
      throw unsupported(condition);
    }
  }

  private void keepFalse(RoaringBitmap rows, Condition test) throws IOException {
    if (test instanceof Condition.AtKey entry) {
      rows.and(withValue(entry));
      if (entry.test() instanceof Condition.IsNull) {
        return;
      }
    } else if (test instanceof Condition.In in) {
      rows.andNot(rowsOf(Terms.ofNull(in.column())));
      rows.andNot(rowsOf(Terms.ofNullElement(in.column())));
    }
    rows.andNot(whereTrue.visit(test));
  }

  /** The rows whose map has something other than null under the key. */
  private RoaringBitmap withValue(Condition.AtKey entry) throws IOException {
    int column = columnOf(entry.test());
    RoaringBitmap rows = rowsOf(Terms.of(Terms.beforeValues(column), entry.key()));
    rows.andNot(rowsOf(Terms.ofNullAt(column, entry.key())));
    return rows;
  }

  private RoaringBitmap withKeys(byte[] prefix, Condition.In in) throws IOException {
    // Truncation can change the order of keys, so the terms are sorted again.
    return stripe.rowsOf(
        in.keys().stream()
            .map(key -> Terms.of(prefix, key))
            .sorted(Arrays::compareUnsigned)
            .map(Stripe.Span::of)
            .toList());
  }

  private RoaringBitmap inRange(byte[] prefix, Condition.Range range) throws IOException {
    Key low = range.low();
    Key high = range.high();
    Stripe.Span span =
        new Stripe.Span(
            low == null ? prefix : edge(prefix, low, !range.includesLow()),
            high == null ? Terms.afterAll(prefix) : edge(prefix, high, range.includesHigh()));
    gaveUp |= stripe.blocksIn(span) > MAX_RANGE_BLOCKS;
    return stripe.rowsOf(gaveUp ? List.of() : List.of(span));
  }

  private static byte[] edge(byte[] prefix, Key key, boolean after) {
    byte[] term = Terms.of(prefix, key);
    return after ? Terms.after(term) : term;
  }

  private RoaringBitmap rowsOf(byte[] term) throws IOException {
    return stripe.rowsOf(List.of(Stripe.Span.of(term)));
  }

  private static int columnOf(Condition test) {
    if (test instanceof Condition.In in) {
      return in.column();
    } else if (test instanceof Condition.Range range) {
      return range.column();
    } else if (test instanceof Condition.IsNull isNull) {
      return isNull.column();
    }
    throw unsupported(test);
  }

  private static IllegalArgumentException unsupported(Condition condition) {
    return new IllegalArgumentException("A bitmap index cannot search for " + condition);
  }
}
