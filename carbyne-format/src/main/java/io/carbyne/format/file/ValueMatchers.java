package io.carbyne.format.file;

import io.carbyne.format.encoding.BytesMatcher;
import io.carbyne.format.encoding.LongMatcher;
import io.carbyne.format.filter.Filter;
import io.carbyne.format.filter.KeySet;
import io.carbyne.format.filter.Operator;
import io.carbyne.format.type.Layout;
import io.carbyne.format.type.OrderKeys;
import io.carbyne.format.type.Value;
import java.util.Arrays;

/** Turns a filter's leaf into a test of the longs or the bytes that pages hold. */
final class ValueMatchers {
  private ValueMatchers() {}

  static LongMatcher onLongs(Filter.ValueTest leaf, Layout layout) {
    LongMatcher onKeys = onOrderKeys(leaf);
    return layout == Layout.INTEGRAL ? onKeys : bits -> onKeys.test(OrderKeys.of(bits, layout));
  }

  private static LongMatcher onOrderKeys(Filter.ValueTest leaf) {
    if (leaf instanceof Filter.JoinKeys join) {
      return new JoinKeysMatcher(join.keys().get());
    }
    if (leaf instanceof Filter.In in) {
      long[] keys = in.values().stream().mapToLong(OrderKeys::of).toArray();
      return keys.length == 0 ? key -> in.negated() : new LongSetMatcher(keys, in.negated());
    }
    Filter.Compare compare = (Filter.Compare) leaf;
    long key = OrderKeys.of(compare.value());
    // A strict bound is expressed as the negation of an inclusive one, because adding 1 to the key
    // could overflow.
    Operator operator = compare.operator();
    boolean negated = !operator.accepts(0);
    return new LongMatcher.Range(
        operator.accepts(-1) != negated ? Long.MIN_VALUE : key,
        operator.accepts(1) != negated ? Long.MAX_VALUE : key,
        negated);
  }

  static BytesMatcher onBytes(Filter.ValueTest leaf) {
    if (leaf instanceof Filter.Compare compare) {
      byte[] value = ((Value.Bytes) compare.value()).value();
      Operator operator = compare.operator();
      return operator == Operator.EQUAL
          ? new BytesMatcher.Equal(value)
          : (data, start, end) -> operator.accepts(compare(data, start, end, value));
    }
    if (leaf instanceof Filter.In in) {
      byte[][] members =
          in.values().stream().map(value -> ((Value.Bytes) value).value()).toArray(byte[][]::new);
      return (data, start, end) -> isMember(data, start, end, members) != in.negated();
    }
    if (leaf instanceof Filter.JoinKeys join) {
      KeySet keys = join.keys().get();
      return (data, start, end) -> keys.mayHold(KeySet.hash(data, start, end));
    }
    Filter.Like like = (Filter.Like) leaf;
    return (data, start, end) -> like.pattern().matches(data, start, end) != like.negated();
  }

  private static int compare(byte[] data, int start, int end, byte[] value) {
    return Arrays.compareUnsigned(data, start, end, value, 0, value.length);
  }

  private static boolean isMember(byte[] data, int start, int end, byte[][] sorted) {
    for (int low = 0, high = sorted.length - 1; low <= high; ) {
      int middle = (low + high) >>> 1;
      int comparison = compare(data, start, end, sorted[middle]);
      if (comparison == 0) {
        return true;
      } else if (comparison > 0) {
        low = middle + 1;
      } else {
        high = middle - 1;
      }
    }
    return false;
  }
}
