package io.carbyne.core.expr;

import io.carbyne.format.filter.Filter;
import io.carbyne.format.filter.Wildcards;
import io.carbyne.format.type.Layout;
import io.carbyne.format.type.Type;
import io.carbyne.format.type.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tests a value, which is the first operand, against constants that are not null. */
public enum ValueMatch implements ScalarFunction {
  IN,
  /** The constants are the parts of a pattern, between which any text may stand. */
  LIKE;

  private static final int MAX_VALUES_SHOWN = 20;

  /** SQL's IN. A null among the members makes it unknown, and not false, for any other value. */
  public static Expr in(Expr value, List<? extends @Nullable Value> members) {
    Expr in = IN.of(value, members.stream().filter(Objects::nonNull));
    return members.stream().anyMatch(Objects::isNull)
        ? Logic.or(List.of(in, new Expr.Constant(null, Type.BOOLEAN)))
        : in;
  }

  /** The same, if all the members are constants of the value's atomic type. */
  public static Optional<Expr> inList(Expr value, List<Expr> members) {
    List<@Nullable Value> values = new ArrayList<>();
    for (Expr member : members) {
      if (!(member instanceof Expr.Constant constant) || !member.type().equals(value.type())) {
        return Optional.empty();
      }
      values.add(constant.value());
    }
    return value.type().isNested() ? Optional.empty() : Optional.of(in(value, values));
  }

  /** Where a string or binary value must have a part. */
  public enum Position {
    START,
    END,
    ANYWHERE;

    /** The test, if the part is a constant of the value's type. */
    public Optional<Expr> of(Expr value, Expr part) {
      if (value.type().layout() != Layout.BYTES
          || !part.type().equals(value.type())
          || !(part instanceof Expr.Constant constant
              && constant.value() instanceof Value.Bytes bytes)) {
        return Optional.empty();
      }
      Value any = Value.of("");
      return Optional.of(
          like(
              value,
              switch (this) {
                case START -> List.of(bytes, any);
                case END -> List.of(any, bytes);
                case ANYWHERE -> List.of(any, bytes, any);
              }));
    }
  }

  /**
   * Whether a string or binary value has these parts in order, starts with the first and ends with
   * the last.
   */
  public static Expr like(Expr value, List<Value> parts) {
    return LIKE.of(value, parts.stream());
  }

  /** SQL's LIKE with no escape character, if the pattern has a {@code %} and no {@code _}. */
  public static Optional<Expr> like(Expr text, String pattern) {
    return Wildcards.canParse(pattern)
        ? Optional.of(like(text, Wildcards.parse(pattern).parts().stream().map(Value::of).toList()))
        : Optional.empty();
  }

  private Expr of(Expr value, Stream<? extends @Nullable Value> constants) {
    return new Expr.Call(
        this,
        Type.BOOLEAN,
        Stream.concat(
                Stream.of(value),
                constants.map(constant -> new Expr.Constant(constant, value.type())))
            .toList());
  }

  @Override
  public boolean accepts(Type result, List<Expr> operands) {
    return !operands.isEmpty()
        && !operands.get(0).type().isNested()
        && new Expr.Call(this, result, operands).constantsAfterFirst().isPresent();
  }

  @Override
  public Step newStep(Expr.Call call, Function<Expr, Step> operands) {
    List<Value> values = call.constantsAfterFirst().orElseThrow();
    return new MatchStep(
        operands.apply(call.operand(0)), values, this == LIKE ? pattern(values) : null);
  }

  @Override
  public Optional<Filter> toFilter(Expr.Call call, FilterDerivation filters) {
    List<Value> values = call.constantsAfterFirst().orElseThrow();
    return filters.testValue(
        call.operand(0),
        id ->
            this == IN
                ? new Filter.In(id, values, false)
                : new Filter.Like(id, pattern(values), false));
  }

  private static Wildcards pattern(List<Value> parts) {
    return new Wildcards(
        parts.stream().map(part -> ((Value.Bytes) part).value()).toArray(byte[][]::new));
  }

  @Override
  public String describe(List<String> operands) {
    List<String> constants = operands.subList(1, operands.size());
    if (this == LIKE) {
      return operands.get(0) + " LIKE " + String.join("%", constants).replace("'%'", "%");
    }
    int shown = Math.min(constants.size(), MAX_VALUES_SHOWN);
    return "%s IN (%s%s)"
        .formatted(
            operands.get(0),
            String.join(", ", constants.subList(0, shown)),
            shown < constants.size() ? " and " + (constants.size() - shown) + " more" : "");
  }
}
