package io.carbyne.core.expr;

import io.carbyne.format.filter.Filter;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A text search, whose operands are the columns that it reads. It is not in the registry, since
 * each query is a function of its own, and no pre-aggregate stores one.
 *
 * @param columnNames the columns that the query names, in the order of the operands
 */
public record TextMatch(String query, List<String> columnNames, Filter.Text.Test test)
    implements ScalarFunction {
  /** A test of one row's values in those columns, for one thread. */
  public Predicate<List<@Nullable String>> newMatcher() {
    return test.newMatcher();
  }

  @Override
  public String name() {
    return "TEXT_MATCH";
  }

  @Override
  public boolean accepts(Type result, List<Expr> operands) {
    return operands.size() == columnNames.size();
  }

  @Override
  public boolean seesNulls() {
    return true;
  }

  @Override
  public boolean isComputable() {
    return false;
  }

  @Override
  public Step newStep(Expr.Call call, Function<Expr, Step> operands) {
    throw new IllegalArgumentException("Only a scan decides " + name());
  }

  @Override
  public Optional<Filter> toFilter(Expr.Call call, FilterDerivation filters) {
    List<Integer> ids = new ArrayList<>();
    for (Expr operand : call.operands()) {
      // An index goes by the names in the query, and a subquery may have given one to another
      // column.
      Optional<Field> column =
          filters
              .field(operand)
              .filter(filters::isTopLevel)
              .filter(field -> field.name().equalsIgnoreCase(columnNames.get(ids.size())));
      if (column.isEmpty()) {
        return Optional.empty();
      }
      ids.add(column.get().id());
    }
    return Optional.of(new Filter.Text(ids, test, false));
  }

  @Override
  public String describe(List<String> operands) {
    return "text_match('" + query + "')";
  }
}
