package io.carbyne.core.expr;

import io.carbyne.format.type.Type;
import io.carbyne.format.type.Value;
import java.io.Serializable;
import java.time.ZoneId;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An expression over one row. Its arithmetic is exact: where a result does not fit its type, or
 * does not exist, the term <em>fails</em>. Engines differ in what happens then, so that is theirs
 * to say, and a value that a term gives is right in all their modes.
 */
public sealed interface Expr extends Serializable {
  Type type();

  default List<Expr> operands() {
    return List.of();
  }

  /** The same term over other operands. */
  default Expr mapOperands(UnaryOperator<Expr> mapping) {
    return this;
  }

  /** The columns that it reads, each as often as it is named. */
  default Stream<Column> columns() {
    return operands().stream().flatMap(Expr::columns);
  }

  /** Whether the types allow a row on which it fails. */
  default boolean canFail() {
    return operands().stream().anyMatch(Expr::canFail);
  }

  /** Joins some conditions by AND or OR, in their order, and in a tree that stays shallow. */
  static Expr join(Operation junction, List<Expr> conditions) {
    int half = conditions.size() / 2;
    return half == 0
        ? conditions.get(0)
        : Call.of(
            junction,
            Type.BOOLEAN,
            join(junction, conditions.subList(0, half)),
            join(junction, conditions.subList(half, conditions.size())));
  }

  /** An atomic column, or a field that is reached through structs only. */
  record Column(int fieldId, Type type) implements Expr {
    @Override
    public Stream<Column> columns() {
      return Stream.of(this);
    }
  }

  record Constant(@Nullable Value value, Type type) implements Expr {}

  record Call(Operation operation, Type type, List<Expr> operands) implements Expr {
    public Call {
      operands = List.copyOf(operands);
    }

    public static Call of(Operation operation, Type type, Expr... operands) {
      return new Call(operation, type, List.of(operands));
    }

    @Override
    public Expr mapOperands(UnaryOperator<Expr> mapping) {
      return new Call(operation, type, operands.stream().map(mapping).toList());
    }

    @Override
    public boolean canFail() {
      return Expr.super.canFail() || ExactTypes.mayNotFit(this);
    }
  }

  /** A function of a date or timestamp. The zone is UTC where it plays no part. */
  record Time(TimeFunction function, Expr input, ZoneId zone) implements Expr {
    @Override
    public Type type() {
      return function.resultType(input.type());
    }

    @Override
    public List<Expr> operands() {
      return List.of(input);
    }

    @Override
    public Expr mapOperands(UnaryOperator<Expr> mapping) {
      return new Time(function, mapping.apply(input), zone);
    }

    /**
     * Its value for one of the input's.
     *
     * @throws ArithmeticException at the very ends of the type's range
     */
    public long apply(long value) {
      return function.apply(value, input.type().kind(), zone);
    }
  }
}
