package io.carbyne.trino;

import io.carbyne.core.expr.Comparison;
import io.carbyne.core.expr.Expr;
import io.carbyne.core.expr.Logic;
import io.carbyne.core.expr.ValueMatch;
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

/** Translates Trino's sets of values of one column to conditions. */
final class Domains {
  /**
   * The scan makes one pass over a page for each range, while Trino tests all the ranges in one
   * pass.
   */
  private static final int MAX_RANGES = 32;

  private final Field field;
  private final Expr value;

  private Domains(TrinoColumn column) {
    this.field = column.field();
    this.value = column.unwidened();
  }

  /** Returns a condition that matches exactly the domain's values, if there is a cheap one. */
  static Optional<Expr> exactly(TrinoColumn column, Domain domain) {
    Domains domains = new Domains(column);
    return domains.of(
        TrinoColumn.isWidening(column.expr()) ? domains.beforeWidening(domain) : domain);
  }

  /**
   * Translates dynamic filters to conditions that keep every matching row, and possibly others.
   *
   * @param maxKeys the most keys to list for a column; with more, only their range is used
   */
  static List<Expr> loosely(TupleDomain<ColumnHandle> wanted, int maxKeys) {
    if (wanted.isNone()) {
      return List.of(Expr.Constant.of(false));
    }
    return wanted.simplify(maxKeys).getDomains().orElseThrow().entrySet().stream()
        .flatMap(entry -> exactly((TrinoColumn) entry.getKey(), entry.getValue()).stream())
        .toList();
  }

  /** Leaves out the integers that the narrower type cannot hold. */
  private Domain beforeWidening(Domain domain) {
    long max =
        switch (value.type().kind()) {
          case TINYINT -> Byte.MAX_VALUE;
          case SMALLINT -> Short.MAX_VALUE;
          case INT -> Integer.MAX_VALUE;
          default -> Long.MAX_VALUE;
        };
    Range held = Range.range(domain.getType(), -max - 1, true, max, true);
    return domain.intersect(Domain.create(ValueSet.ofRanges(held), true));
  }

  private Optional<Expr> of(Domain domain) {
    ValueSet values = domain.getValues();
    Expr isNull = Logic.isNull(value);
    if (values.isAll()) {
      return Optional.of(domain.isNullAllowed() ? Expr.Constant.of(true) : Logic.not(isNull));
    } else if (values.isNone()) {
      return Optional.of(domain.isNullAllowed() ? isNull : Expr.Constant.of(false));
    } else if (!TrinoTypes.isComparable(field)) {
      return Optional.empty();
    }
    return ofValues(values)
        .map(test -> domain.isNullAllowed() ? Logic.or(List.of(isNull, test)) : test);
  }

  private Optional<Expr> ofValues(ValueSet values) {
    List<Range> ranges = values.getRanges().getOrderedRanges();
    List<Range> spans = ranges.stream().filter(range -> !range.isSingleValue()).toList();
    if (spans.size() > 1 && !TrinoTypes.hasNaN(field) && values.complement().isDiscreteSet()) {
      return Optional.of(Logic.not(oneOf(values.complement().getDiscreteSet())));
    } else if (spans.size() > MAX_RANGES) {
      return Optional.empty();
    }
    List<Expr> any = new ArrayList<>(spans.stream().map(this::within).toList());
    if (spans.size() < ranges.size()) {
      any.add(
          oneOf(ranges.stream().filter(Range::isSingleValue).map(Range::getSingleValue).toList()));
    }
    return Optional.of(Logic.or(any));
  }

  private Expr oneOf(List<Object> constants) {
    return constants.size() == 1
        ? compare(Comparison.EQUAL, constants.getFirst())
        : ValueMatch.in(
            value,
            constants.stream()
                .map(constant -> TrinoTypes.toValue(value.type(), constant))
                .toList());
  }

  private Expr within(Range range) {
    List<Expr> bounds = new ArrayList<>();
    if (!range.isLowUnbounded()) {
      bounds.add(
          compare(
              range.isLowInclusive() ? Comparison.GREATER_OR_EQUAL : Comparison.GREATER,
              range.getLowBoundedValue()));
    }
    if (!range.isHighUnbounded()) {
      bounds.add(
          compare(
              range.isHighInclusive() ? Comparison.LESS_OR_EQUAL : Comparison.LESS,
              range.getHighBoundedValue()));
    } else if (TrinoTypes.hasNaN(field)) {
      // NaN is Carbyne's largest value, and is in none of Trino's ranges.
      Expr infinity = new Expr.Constant(Value.of(Double.POSITIVE_INFINITY), value.type());
      bounds.add(Comparison.LESS_OR_EQUAL.of(value, infinity));
    }
    return Logic.and(bounds);
  }

  private Expr compare(Comparison comparison, Object constant) {
    return comparison.of(
        value, new Expr.Constant(TrinoTypes.toValue(value.type(), constant), value.type()));
  }
}
