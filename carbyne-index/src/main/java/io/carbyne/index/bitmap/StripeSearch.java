package io.carbyne.index.bitmap;

import io.carbyne.api.index.Condition;
import io.carbyne.api.index.Key;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.roaringbitmap.RoaringBitmap;

/**
 * Evaluates conditions in one stripe. A test is false for the rows where its result is not unknown
 * and not true.
 */
final class StripeSearch {
  /** A range over more blocks has thousands of values, whose union costs more than a scan. */
  private static final int MAX_RANGE_BLOCKS = 4;

  private final Stripe stripe;
  private boolean gaveUp;

  StripeSearch(Stripe stripe) {
    this.stripe = stripe;
  }

  /** Whether a range was too wide, in which case the result must be ignored. */
  boolean gaveUp() {
    return gaveUp;
  }

  RoaringBitmap all(List<Condition> conditions) throws IOException {
    RoaringBitmap rows = conditions.isEmpty() ? stripe.everyRow() : whereTrue(conditions.get(0));
    for (int i = 1; i < conditions.size() && !rows.isEmpty(); i++) {
      if (conditions.get(i) instanceof Condition.Not not) {
        keepFalse(rows, not.test());
      } else {
        rows.and(whereTrue(conditions.get(i)));
      }
    }
    return rows;
  }

  private RoaringBitmap whereTrue(Condition condition) throws IOException {
    if (condition instanceof Condition.Or or) {
      RoaringBitmap rows = new RoaringBitmap();
      for (List<Condition> alternative : or.alternatives()) {
        rows.or(all(alternative));
      }
      return rows;
    } else if (condition instanceof Condition.Not not) {
      RoaringBitmap rows = stripe.everyRow();
      keepFalse(rows, not.test());
      return rows;
    } else if (condition instanceof Condition.IsNull test) {
      return rowsOf(Terms.ofNull(test.column()));
    } else if (condition instanceof Condition.AtKey entry) {
      return entry.test() instanceof Condition.IsNull
          ? RoaringBitmap.andNot(stripe.everyRow(), withValue(entry))
          : withValues(Terms.beforeValuesAt(columnOf(entry.test()), entry.key()), entry.test());
    }
    return withValues(Terms.beforeValues(columnOf(condition)), condition);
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
    rows.andNot(whereTrue(test));
  }

  /** The rows whose map has something other than null under the key. */
  private RoaringBitmap withValue(Condition.AtKey entry) throws IOException {
    int column = columnOf(entry.test());
    RoaringBitmap rows = rowsOf(Terms.of(Terms.beforeValues(column), entry.key()));
    rows.andNot(rowsOf(Terms.ofNullAt(column, entry.key())));
    return rows;
  }

  private RoaringBitmap withValues(byte[] prefix, Condition test) throws IOException {
    if (test instanceof Condition.In in) {
      // Truncation can change the order of keys, so the terms are sorted again.
      return stripe.rowsOf(
          in.keys().stream()
              .map(key -> Terms.of(prefix, key))
              .sorted(Arrays::compareUnsigned)
              .map(Stripe.Span::of)
              .toList());
    }
    Condition.Range range = (Condition.Range) test;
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
    return test instanceof Condition.In in
        ? in.column()
        : test instanceof Condition.Range range
            ? range.column()
            : ((Condition.IsNull) test).column();
  }
}
