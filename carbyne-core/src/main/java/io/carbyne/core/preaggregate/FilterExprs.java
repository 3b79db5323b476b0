package io.carbyne.core.preaggregate;

import static java.util.Objects.requireNonNull;

import io.carbyne.core.expr.Comparison;
import io.carbyne.core.expr.Expr;
import io.carbyne.core.expr.FilterDerivation;
import io.carbyne.core.expr.Logic;
import io.carbyne.core.expr.ValueMatch;
import io.carbyne.format.filter.Filter;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Schema;
import io.carbyne.format.type.Type;
import io.carbyne.format.type.Value;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * Converts a scan's filter to expressions. Many conditions give the same filter, so this yields a
 * canonical form in which a query's conditions can be compared with a pre-aggregate's.
 */
final class FilterExprs implements Filter.Visitor<Optional<Expr>> {
  private final Map<Integer, Field> fields;
  private final FilterDerivation filters;

  FilterExprs(Schema schema) {
    fields = schema.byId();
    filters = new FilterDerivation(schema);
  }

  static List<Filter> conjuncts(Filter filter) {
    return filter instanceof Filter.And and
        ? and.operands()
        : filter == Filter.Constant.TRUE ? List.of() : List.of(filter);
  }

  /** Empty if no expression that can be stored says the same, as for a text search. */
  Optional<Expr> of(Filter filter) {
    return filter.accept(this);
  }

  /** The conjuncts of a condition in canonical form, or else the condition as it is. */
  List<Expr> normalize(Expr condition) {
    return filters
        .of(condition)
        .flatMap(filter -> ofEach(conjuncts(filter)))
        .orElse(List.of(condition));
  }

  Optional<List<Expr>> ofEach(List<Filter> operands) {
    List<Expr> exprs = operands.stream().flatMap(operand -> of(operand).stream()).toList();
    return exprs.size() == operands.size() ? Optional.of(exprs) : Optional.empty();
  }

  /** Empty for a field of a nested type. */
  Optional<Expr.Column> column(int fieldId) {
    return Optional.of(requireNonNull(fields.get(fieldId)))
        .filter(field -> !field.type().isNested())
        .map(Expr.Column::of);
  }

  String name(int fieldId) {
    return requireNonNull(fields.get(fieldId)).name();
  }

  private Optional<Expr> test(Filter.Leaf leaf, boolean negated, Function<Expr.Column, Expr> test) {
    return column(leaf.columnId()).map(test).map(expr -> negated ? Logic.not(expr) : expr);
  }

  @Override
  public Optional<Expr> constant(Filter.Constant constant) {
    return Optional.of(
        constant == Filter.Constant.UNKNOWN
            ? new Expr.Constant(null, Type.BOOLEAN)
            : Expr.Constant.of(constant == Filter.Constant.TRUE));
  }

  @Override
  public Optional<Expr> and(Filter.And and) {
    return ofEach(and.operands()).map(Logic::and);
  }

  @Override
  public Optional<Expr> or(Filter.Or or) {
    return ofEach(or.operands()).map(Logic::or);
  }

  @Override
  public Optional<Expr> isNull(Filter.IsNull test) {
    return test(test, test.negated(), Logic::isNull);
  }

  @Override
  public Optional<Expr> compare(Filter.Compare test) {
    return column(test.columnId())
        .flatMap(
            column ->
                Comparison.bySymbol(
                    test.operator().symbol(),
                    List.of(column, new Expr.Constant(test.value(), column.type()))));
  }

  @Override
  public Optional<Expr> in(Filter.In test) {
    return test(test, test.negated(), column -> ValueMatch.in(column, test.values()));
  }

  @Override
  public Optional<Expr> like(Filter.Like test) {
    List<Value> parts = test.pattern().parts().stream().map(Value::of).toList();
    return test(test, test.negated(), column -> ValueMatch.like(column, parts));
  }

  @Override
  public Optional<Expr> joinKeys(Filter.JoinKeys test) {
    return Optional.empty();
  }

  @Override
  public Optional<Expr> contains(Filter.Contains test) {
    return Optional.empty();
  }

  @Override
  public Optional<Expr> atKey(Filter.AtKey test) {
    return Optional.empty();
  }

  @Override
  public Optional<Expr> text(Filter.Text search) {
    return Optional.empty();
  }

  @Override
  public Optional<Expr> rows(Filter.Rows rows) {
    return Optional.empty();
  }
}
