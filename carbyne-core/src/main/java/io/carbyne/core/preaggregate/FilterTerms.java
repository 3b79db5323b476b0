package io.carbyne.core.preaggregate;

import static java.util.Objects.requireNonNull;

import io.carbyne.core.expr.Expr;
import io.carbyne.core.expr.Operation;
import io.carbyne.format.filter.Filter;
import io.carbyne.format.filter.Operator;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Kind;
import io.carbyne.format.type.Schema;
import io.carbyne.format.type.Type;
import io.carbyne.format.type.Value;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A scan's filter as terms, to compare it with the conditions of a pre-aggregate. */
public final class FilterTerms {
  private final Map<Integer, Field> fields;

  public FilterTerms(Schema schema) {
    fields = schema.byId();
  }

  public static List<Filter> conjuncts(Filter filter) {
    return filter instanceof Filter.And and
        ? and.operands()
        : filter == Filter.Constant.TRUE ? List.of() : List.of(filter);
  }

  /** Empty if no term says the same, as for a text search. */
  public Optional<Expr> of(Filter filter) {
    if (filter instanceof Filter.Junction junction) {
      List<Expr> operands =
          junction.operands().stream().flatMap(operand -> of(operand).stream()).toList();
      Operation operation = filter instanceof Filter.And ? Operation.AND : Operation.OR;
      return operands.size() < junction.operands().size()
          ? Optional.empty()
          : Optional.of(Expr.join(operation, operands));
    } else if (filter instanceof Filter.Constant constant) {
      Value truth =
          constant == Filter.Constant.UNKNOWN
              ? null
              : Value.of(constant == Filter.Constant.TRUE ? 1 : 0);
      return Optional.of(new Expr.Constant(truth, Type.BOOLEAN));
    }
    return filter instanceof Filter.Leaf leaf
        ? column(leaf.columnId()).flatMap(column -> test(leaf, column))
        : Optional.empty();
  }

  Optional<Expr.Column> column(int fieldId) {
    Type type = requireNonNull(fields.get(fieldId)).type();
    boolean text = type.kind() == Kind.CHAR || type.kind() == Kind.VARCHAR;
    return type.isNested()
        ? Optional.empty()
        : Optional.of(new Expr.Column(fieldId, text ? Type.STRING : type));
  }

  String name(int fieldId) {
    return requireNonNull(fields.get(fieldId)).name();
  }

  private static Optional<Expr> test(Filter.Leaf leaf, Expr column) {
    if (leaf instanceof Filter.IsNull isNull) {
      return call(Operation.IS_NULL, column, List.of(), isNull.negated());
    } else if (leaf instanceof Filter.In in) {
      return call(Operation.IN, column, in.values(), in.negated());
    } else if (leaf instanceof Filter.Like like) {
      return call(
          Operation.LIKE,
          column,
          like.pattern().parts().stream().map(Value::of).toList(),
          like.negated());
    } else if (leaf instanceof Filter.Compare compare) {
      boolean negated = compare.operator() == Operator.NOT_EQUAL;
      return call(
          negated ? Operation.EQUAL : Operation.valueOf(compare.operator().name()),
          column,
          List.of(compare.value()),
          negated);
    }
    return Optional.empty();
  }

  private static Optional<Expr> call(
      Operation operation, Expr column, List<Value> values, boolean negated) {
    Stream<Expr> constants = values.stream().map(value -> new Expr.Constant(value, column.type()));
    Expr test =
        new Expr.Call(
            operation, Type.BOOLEAN, Stream.concat(Stream.of(column), constants).toList());
    return Optional.of(negated ? Expr.Call.of(Operation.NOT, Type.BOOLEAN, test) : test);
  }
}
