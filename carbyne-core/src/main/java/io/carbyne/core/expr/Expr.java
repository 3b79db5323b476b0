package io.carbyne.core.expr;

import io.carbyne.format.type.Field;
import io.carbyne.format.type.Kind;
import io.carbyne.format.type.Type;
import io.carbyne.format.type.Value;
import java.io.Serializable;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An expression over one row.
 *
 * <p>Arithmetic is exact. Where a result does not fit its type or does not exist, the expression
 * <em>fails</em>. Engines differ in what happens then, so the core hands such rows back to the
 * engine. A value that an expression does give is right in every engine and in all its modes.
 */
public sealed interface Expr extends Serializable {
  Type type();

  <R> R accept(Visitor<R> visitor);

  /**
   * Has a method for each kind of expression, so that the compiler finds a case that was missed.
   */
  interface Visitor<R> {
    R column(Column column);

    R constant(Constant constant);

    R call(Call call);

    R time(Time time);
  }

  default List<Expr> operands() {
    return List.of();
  }

  /** The same expression over other operands. */
  default Expr mapOperands(UnaryOperator<Expr> mapping) {
    return this;
  }

  /** The same expression, with another one in the place of each column. */
  default Expr mapColumns(Function<Column, Expr> mapping) {
    return mapOperands(operand -> operand.mapColumns(mapping));
  }

  /** The columns that the expression reads, each as often as it is named. */
  default Stream<Column> columns() {
    return operands().stream().flatMap(Expr::columns);
  }

  /** Whether the types allow a row on which the expression fails. */
  default boolean canFail() {
    return operands().stream().anyMatch(Expr::canFail);
  }

  /** Whether this is a call of the given function. */
  default boolean calls(ScalarFunction function) {
    return false;
  }

  /**
   * A value of the input row.
   *
   * @param slot tells the column from all others in the plan. Where a plan has one table, and in a
   *     pre-aggregate's definition, a stored column's slot is its field id
   */
  record Column(int slot, Type type) implements Expr {
    /** A stored field, by its id. Expressions do not care about the length of a char or varchar. */
    public static Column of(Field field) {
      Kind kind = field.type().kind();
      return new Column(
          field.id(), kind == Kind.CHAR || kind == Kind.VARCHAR ? Type.STRING : field.type());
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.column(this);
    }

    @Override
    public Expr mapColumns(Function<Column, Expr> mapping) {
      return mapping.apply(this);
    }

    @Override
    public Stream<Column> columns() {
      return Stream.of(this);
    }
  }

  record Constant(@Nullable Value value, Type type) implements Expr {
    public static Constant of(boolean truth) {
      return new Constant(Value.of(truth ? 1 : 0), Type.BOOLEAN);
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.constant(this);
    }
  }

  record Call(ScalarFunction function, Type type, List<Expr> operands) implements Expr {
    public Call {
      operands = List.copyOf(operands);
    }

    public static Call of(ScalarFunction function, Type type, Expr... operands) {
      return new Call(function, type, List.of(operands));
    }

    /** The call, if the function is defined for these types. Connectors translate through this. */
    public static Optional<Expr> ifValid(ScalarFunction function, Type type, List<Expr> operands) {
      return function.accepts(type, operands)
          ? Optional.of(new Call(function, type, operands))
          : Optional.empty();
    }

    public Expr operand(int position) {
      return operands.get(position);
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.call(this);
    }

    @Override
    public Expr mapOperands(UnaryOperator<Expr> mapping) {
      return new Call(function, type, operands.stream().map(mapping).toList());
    }

    @Override
    public boolean canFail() {
      return Expr.super.canFail() || function.canFail(this);
    }

    @Override
    public boolean calls(ScalarFunction other) {
      return function.equals(other);
    }

    /** The values of the operands after the first, if they are all constants and none is null. */
    Optional<List<Value>> constantsAfterFirst() {
      List<Value> values = new ArrayList<>();
      for (Expr operand : operands.subList(1, operands.size())) {
        if (!(operand instanceof Constant constant) || constant.value() == null) {
          return Optional.empty();
        }
        values.add(constant.value());
      }
      return Optional.of(values);
    }
  }

  /** A function of a date or timestamp in a time zone. The zone is UTC where it plays no part. */
  record Time(TimeFunction function, Expr input, ZoneId zone) implements Expr {
    @Override
    public Type type() {
      return function.resultType(input.type());
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.time(this);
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
     * The function's value for one value of the input.
     *
     * @throws ArithmeticException at the very ends of the type's range
     */
    public long apply(long value) {
      return function.apply(value, input.type().kind(), zone);
    }
  }
}
