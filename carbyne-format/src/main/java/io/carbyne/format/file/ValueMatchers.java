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
    LongMatcher onKeys = leaf.acceptTest(new OnOrderKeys());
    return layout == Layout.INTEGRAL ? onKeys : bits -> onKeys.test(OrderKeys.of(bits, layout));
  }

  static BytesMatcher onBytes(Filter.ValueTest leaf) {
    return leaf.acceptTest(new OnBytes());
  }

  private static final class OnOrderKeys implements Filter.ValueTestVisitor<LongMatcher> {
    @Override
    public LongMatcher compare(Filter.Compare test) {
      long key = OrderKeys.of(test.value());
      // A strict bound is expressed as the negation of an inclusive one, because adding 1 to the
      // key could overflow.
      Operator operator = test.operator();
      boolean negated = !operator.accepts(0);
      return new LongMatcher.Range(
          operator.accepts(-1) != negated ? Long.MIN_VALUE : key,
          operator.accepts(1) != negated ? Long.MAX_VALUE : key,
          negated);
    }

    @Override
    public LongMatcher in(Filter.In test) {
      long[] keys = test.values().stream().mapToLong(OrderKeys::of).toArray();
      return keys.length == 0 ? key -> test.negated() : new LongSetMatcher(keys, test.negated());
    }

    @Override
    public LongMatcher joinKeys(Filter.JoinKeys test) {
      return new JoinKeysMatcher(test.keys().get());
    }

    @Override
    public LongMatcher like(Filter.Like test) {
      throw new IllegalArgumentException("LIKE applies only to strings and binary values");
    }
  }

  private static final class OnBytes implements Filter.ValueTestVisitor<BytesMatcher> {
    @Override
    public BytesMatcher compare(Filter.Compare test) {
      byte[] value = ((Value.Bytes) test.value()).value();
      Operator operator = test.operator();
      return operator == Operator.EQUAL
          ? new BytesMatcher.Equal(value)
          : (data, start, end) -> operator.accepts(compareBytes(data, start, end, value));
    }

    @Override
    public BytesMatcher in(Filter.In test) {
      byte[][] members =
          test.values().stream().map(value -> ((Value.Bytes) value).value()).toArray(byte[][]::new);
      return (data, start, end) -> isMember(data, start, end, members) != test.negated();
    }

    @Override
    public BytesMatcher joinKeys(Filter.JoinKeys test) {
      KeySet keys = test.keys().get();
      return (data, start, end) -> keys.mayHold(KeySet.hash(data, start, end));
    }

    @Override
    public BytesMatcher like(Filter.Like test) {
      return (data, start, end) -> test.pattern().matches(data, start, end) != test.negated();
    }
  }

  private static int compareBytes(byte[] data, int start, int end, byte[] value) {
    return Arrays.compareUnsigned(data, start, end, value, 0, value.length);
  }

  private static boolean isMember(byte[] data, int start, int end, byte[][] sorted) {
    for (int low = 0, high = sorted.length - 1; low <= high; ) {
      int middle = (low + high) >>> 1;
      int comparison = compareBytes(data, start, end, sorted[middle]);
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
