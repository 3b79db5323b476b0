package io.carbyne.core.expr;

import io.carbyne.format.filter.Filter;
import io.carbyne.format.filter.Operator;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Schema;
import io.carbyne.format.type.Value;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.Predicate;

/**
 * Derives the {@link Filter} that a scan runs on statistics, indexes and encoded pages from a
 * condition whose slots are field ids. Each function says what filter it is, if any.
 */
public final class FilterDerivation implements Expr.Visitor<Optional<Filter>> {
  private final Schema schema;
  private final Map<Integer, Field> fields;

  public FilterDerivation(Schema schema) {
    this.schema = schema;
    this.fields = schema.byId();
  }

  /** The filter that means exactly the same as a condition, if there is one. */
  public Optional<Filter> of(Expr condition) {
    return condition.accept(this);
  }

  public boolean canDerive(Expr condition) {
    return of(condition).isPresent();
  }

  /** As {@link #of}, for a condition that the caller knows to have a filter. */
  public Filter require(Expr condition) {
    return of(condition)
        .orElseThrow(() -> new IllegalArgumentException("A scan cannot decide " + condition));
  }

  /** The filter for rows that meet all these conditions, each of which must have a filter. */
  public Filter requireAll(List<Expr> conditions) {
    return Filter.and(conditions.stream().map(this::require).toList());
  }

  /** Whether a field's values are compared by their stored form. */
  public static boolean isComparable(Field field) {
    return !field.type().isNested() && !field.isCollated();
  }

  @Override
  public Optional<Filter> column(Expr.Column column) {
    return isTrue(column);
  }

  @Override
  public Optional<Filter> constant(Expr.Constant constant) {
    Value truth = constant.value();
    return Optional.of(
        truth == null
            ? Filter.Constant.UNKNOWN
            : truth.equals(Value.of(0)) ? Filter.Constant.FALSE : Filter.Constant.TRUE);
  }

  @Override
  public Optional<Filter> call(Expr.Call call) {
    return call.function().toFilter(call, this);
  }

  @Override
  public Optional<Filter> time(Expr.Time time) {
    return Optional.empty();
  }

  Optional<List<Filter>> ofEach(List<Expr> conditions) {
    List<Filter> filters =
        conditions.stream().flatMap(condition -> of(condition).stream()).toList();
    return filters.size() == conditions.size() ? Optional.of(filters) : Optional.empty();
  }

  /** The stored field that an expression names. */
  Optional<Field> field(Expr expr) {
    return expr instanceof Expr.Column column
        ? Optional.ofNullable(fields.get(column.slot()))
        : Optional.empty();
  }

  boolean isTopLevel(Field field) {
    return schema.fields().contains(field);
  }

  Optional<Filter> isTrue(Expr stored) {
    return testValue(stored, id -> new Filter.Compare(id, Operator.EQUAL, Value.of(1)));
  }

  Optional<Filter> testNull(Expr stored) {
    return test(stored, field -> true, id -> new Filter.IsNull(id, false));
  }

  /** Applies a test, which is given a field's id, to a column or to a map's value under a key. */
  Optional<Filter> testValue(Expr stored, IntFunction<Filter.Leaf> test) {
    return test(stored, FilterDerivation::isComparable, test);
  }

  private Optional<Filter> test(
      Expr stored, Predicate<Field> suits, IntFunction<Filter.Leaf> test) {
    if (stored instanceof Expr.Call lookup && lookup.calls(NestedAccess.MAP_VALUE)) {
      Value key = lookup.constantsAfterFirst().orElseThrow().get(0);
      return field(lookup.operand(0))
          .flatMap(
              map -> {
                List<Field> entry = map.type().children();
                return Optional.of(entry.get(1))
                    .filter(suits)
                    .map(
                        values ->
                            new Filter.AtKey(
                                map.id(), entry.get(0).id(), key, test.apply(values.id())));
              });
    }
    return field(stored).filter(suits).map(field -> test.apply(field.id()));
  }
}
