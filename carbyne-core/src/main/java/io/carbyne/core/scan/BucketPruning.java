package io.carbyne.core.scan;

import io.carbyne.core.meta.Bucketing;
import io.carbyne.core.meta.TableDefinition;
import io.carbyne.format.filter.Filter;
import io.carbyne.format.filter.Operator;
import io.carbyne.format.type.Value;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Finds the buckets that can hold the rows that pass a filter. */
final class BucketPruning {
  /** So many combinations of values would leave few buckets out, and take long to hash. */
  private static final long MAX_KEYS = 1_000_000;

  private BucketPruning() {}

  /** A test that is false for the ranges whose bucket holds no row that passes. */
  static Predicate<BlockletRange> of(TableDefinition table, Filter filter) {
    Bucketing buckets = table.bucketing();
    BitSet wanted = buckets == null ? null : bucketsOf(buckets, filter);
    if (buckets == null || wanted == null) {
      return range -> true;
    }
    // A segment without the column is of a table that this one has replaced.
    int column = buckets.columns().get(0).id();
    return range ->
        !range.view().mapping.isStored(column) || wanted.get(Bucketing.bucketOf(range.file()));
  }

  /** Null if rows of any bucket may pass. */
  private static @Nullable BitSet bucketsOf(Bucketing buckets, Filter filter) {
    List<Set<Optional<Value>>> values = new ArrayList<>();
    long keys = 1;
    for (int column : buckets.columnIds()) {
      Set<Optional<Value>> possible = valuesOf(column, filter);
      if (possible == null || keys * possible.size() > MAX_KEYS) {
        return null;
      }
      keys *= possible.size();
      values.add(possible);
    }
    BitSet wanted = new BitSet();
    addBuckets(buckets, values, new ArrayList<>(), wanted);
    return wanted;
  }

  /** Adds the bucket of every key that begins with some values. */
  private static void addBuckets(
      Bucketing buckets,
      List<Set<Optional<Value>>> values,
      List<@Nullable Value> key,
      BitSet into) {
    if (key.size() == values.size()) {
      into.set(buckets.bucketOf(key));
      return;
    }
    for (Optional<Value> value : values.get(key.size())) {
      key.add(value.orElse(null));
      addBuckets(buckets, values, key, into);
      key.remove(key.size() - 1);
    }
  }

  /**
   * The values that a column can have in a row that passes, or null if the filter does not list
   * them. An empty value is null.
   */
  private static @Nullable Set<Optional<Value>> valuesOf(int column, Filter filter) {
    if (filter instanceof Filter.And and) {
      return and.operands().stream()
          .map(operand -> valuesOf(column, operand))
          .filter(Objects::nonNull)
          .min(Comparator.comparingInt(Set::size))
          .orElse(null);
    } else if (filter instanceof Filter.Or or) {
      Set<Optional<Value>> any = new HashSet<>();
      for (Filter operand : or.operands()) {
        Set<Optional<Value>> some = valuesOf(column, operand);
        if (some == null) {
          return null;
        }
        any.addAll(some);
      }
      return any;
    } else if (filter instanceof Filter.Constant) {
      return filter == Filter.Constant.TRUE ? null : Set.of();
    } else if (!(filter instanceof Filter.Leaf leaf) || leaf.columnId() != column) {
      return null;
    } else if (filter instanceof Filter.Compare test && test.operator() == Operator.EQUAL) {
      return Set.of(Optional.of(test.value()));
    } else if (filter instanceof Filter.In test && !test.negated()) {
      return test.values().stream().map(Optional::of).collect(Collectors.toSet());
    }
    return filter instanceof Filter.IsNull test && !test.negated()
        ? Set.of(Optional.empty())
        : null;
  }
}
