package io.carbyne.format.file;

import io.carbyne.format.encoding.BytesTest;
import io.carbyne.format.encoding.LongTest;
import io.carbyne.format.filter.Filter;
import io.carbyne.format.filter.KeySet;
import io.carbyne.format.filter.Operator;
import io.carbyne.format.type.Layout;
import io.carbyne.format.type.OrderKeys;
import io.carbyne.format.type.Value;
import java.util.Arrays;

/** Turns a filter's leaf into a test of the longs or the bytes that pages hold. */
final class ValueTests {
  private ValueTests() {}

  static LongTest onLongs(Filter.ValueTest leaf, Layout layout) {
    LongTest onKeys = onOrderKeys(leaf);
    return layout == Layout.INTEGRAL ? onKeys : bits -> onKeys.test(OrderKeys.of(bits, layout));
  }

  private static LongTest onOrderKeys(Filter.ValueTest leaf) {
    if (leaf instanceof Filter.JoinKeys join) {
      return new JoinKeysTest(join.keys().get());
    }
    if (leaf instanceof Filter.In in) {
      long[] keys = in.values().stream().mapToLong(OrderKeys::of).toArray();
      return keys.length == 0 ? key -> in.negated() : new LongSetTest(keys, in.negated());
    }
    Filter.Compare compare = (Filter.Compare) leaf;
    long key = OrderKeys.of(compare.value());
    // A strict bound is the negation of a closed one, so nothing adds 1 and overflows.
    Operator operator = compare.operator();
    boolean negated = !operator.accepts(0);
    return new LongTest.Range(
        operator.accepts(-1) != negated ? Long.MIN_VALUE : key,
        operator.accepts(1) != negated ? Long.MAX_VALUE : key,
        negated);
  }

  static BytesTest onBytes(Filter.ValueTest leaf) {
    if (leaf instanceof Filter.Compare compare) {
      byte[] value = ((Value.Bytes) compare.value()).value();
      Operator operator = compare.operator();
      return operator == Operator.EQUAL
          ? new BytesTest.Equal(value)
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
