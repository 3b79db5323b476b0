package io.carbyne.core.expr;

import io.carbyne.format.filter.Filter;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Kind;
import io.carbyne.format.type.Layout;
import io.carbyne.format.type.Type;
import io.carbyne.format.type.Value;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Looks into a stored array or map, which is the first operand. The others are constants. */
public enum NestedAccess implements ScalarFunction {
  /** Whether an array has one of the constants as an element, or a map has one as a key. */
  CONTAINS_ANY,
  /** What a map has under the constant, or null. A scan takes any test of that value. */
  MAP_VALUE;

  @Override
  public boolean accepts(Type result, List<Expr> operands) {
    if (operands.size() < 2
        || !(operands.get(0) instanceof Expr.Column list)
        || list.type().layout() != Layout.LIST
        || (this == MAP_VALUE && (operands.size() > 2 || list.type().kind() != Kind.MAP))) {
      return false;
    }
    Field member = list.type().children().get(0);
    Type type = Expr.Column.of(member).type();
    // Integers of any two sizes compare as longs.
    return FilterDerivation.isComparable(member)
        && new Expr.Call(this, result, operands).constantsAfterFirst().isPresent()
        && operands.stream()
            .skip(1)
            .map(Expr::type)
            .allMatch(
                given ->
                    given.equals(type)
                        || (ExactTypes.isInteger(given) && ExactTypes.isInteger(type)));
  }

  @Override
  public boolean isComputable() {
    return false;
  }

  @Override
  public Step newStep(Expr.Call call, Function<Expr, Step> operands) {
    throw new IllegalArgumentException("Only a scan decides " + this);
  }

  @Override
  public Optional<Filter> toFilter(Expr.Call call, FilterDerivation filters) {
    if (this == MAP_VALUE) {
      return filters.isTrue(call);
    }
    List<Value> members = call.constantsAfterFirst().orElseThrow();
    return filters
        .field(call.operand(0))
        .map(
            list ->
                new Filter.Contains(
                    list.id(),
                    new Filter.In(list.type().children().get(0).id(), members, false),
                    false));
  }
}
