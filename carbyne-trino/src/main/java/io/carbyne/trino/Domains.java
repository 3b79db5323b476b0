package io.carbyne.trino;

import io.carbyne.format.filter.Filter;
import io.carbyne.format.filter.Operator;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Value;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.Range;
import io.trino.spi.predicate.TupleDomain;
import io.trino.spi.predicate.ValueSet;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Trino's sets of values, as filters. */
final class Domains {
  /** Each range is a pass over a page, where Trino would make one pass for them all. */
  private static final int MAX_RANGES = 32;

  private Domains() {}

  /** A filter that passes just the domain's values, if there is a cheap one. */
  static Optional<Filter> exactly(Field field, Domain domain) {
    ValueSet values = domain.getValues();
    Filter isNull = new Filter.IsNull(field.id(), false);
    if (values.isAll()) {
      return Optional.of(domain.isNullAllowed() ? Filter.Constant.TRUE : isNull.negate());
    } else if (values.isNone()) {
      return Optional.of(domain.isNullAllowed() ? isNull : Filter.Constant.FALSE);
    } else if (!TrinoTypes.isComparable(field)) {
      return Optional.empty();
    }
    return ofValues(field, values)
        .map(filter -> domain.isNullAllowed() ? Filter.or(List.of(isNull, filter)) : filter);
  }

  /**
   * A filter that passes at least the rows that joins want.
   *
   * @param mostKeys of more than these, only the range is used
   */
  static Filter loosely(TupleDomain<ColumnHandle> wanted, int maxKeys) {
    if (wanted.isNone()) {
      return Filter.Constant.FALSE;
    }
    return Filter.and(
        wanted.simplify(maxKeys).getDomains().orElseThrow().entrySet().stream()
            .flatMap(
                entry -> exactly(((ColumnPath) entry.getKey()).field(), entry.getValue()).stream())
            .toList());
  }

  private static Optional<Filter> ofValues(Field field, ValueSet values) {
    List<Range> ranges = values.getRanges().getOrderedRanges();
    List<Range> spans = ranges.stream().filter(range -> !range.isSingleValue()).toList();
    if (spans.size() > 1 && !TrinoTypes.hasNaN(field) && values.complement().isDiscreteSet()) {
      return Optional.of(oneOf(field, values.complement().getDiscreteSet()).negate());
    }
    List<Filter> any = new ArrayList<>(spans.stream().map(range -> within(field, range)).toList());
    if (spans.size() < ranges.size()) {
      any.add(
          oneOf(
              field,
              ranges.stream().filter(Range::isSingleValue).map(Range::getSingleValue).toList()));
    }
    return spans.size() > MAX_RANGES ? Optional.empty() : Optional.of(Filter.or(any));
  }

  private static Filter oneOf(Field field, List<Object> constants) {
    return constants.size() == 1
        ? compare(field, Operator.EQUAL, constants.getFirst())
        : Filter.in(
            field.id(),
            constants.stream().map(constant -> TrinoTypes.toValue(field, constant)).toList(),
            false);
  }

  private static Filter within(Field field, Range range) {
    List<Filter> bounds = new ArrayList<>();
    if (!range.isLowUnbounded()) {
      bounds.add(
          compare(
              field,
              range.isLowInclusive() ? Operator.GREATER_OR_EQUAL : Operator.GREATER,
              range.getLowBoundedValue()));
    }
    if (!range.isHighUnbounded()) {
      bounds.add(
          compare(
              field,
              range.isHighInclusive() ? Operator.LESS_OR_EQUAL : Operator.LESS,
              range.getHighBoundedValue()));
    } else if (TrinoTypes.hasNaN(field)) {
      // NaN is Carbyne's largest value, and is in none of Trino's ranges.
      bounds.add(
          new Filter.Compare(
              field.id(), Operator.LESS_OR_EQUAL, Value.of(Double.POSITIVE_INFINITY)));
    }
    return Filter.and(bounds);
  }

  static Filter compare(Field field, Operator operator, Object constant) {
    return new Filter.Compare(field.id(), operator, TrinoTypes.toValue(field, constant));
  }
}
