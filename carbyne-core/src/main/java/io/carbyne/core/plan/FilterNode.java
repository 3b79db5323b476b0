package io.carbyne.core.plan;

import io.carbyne.core.expr.Expr;
import java.util.List;
import java.util.function.UnaryOperator;

/** Keeps the rows for which all the conditions are true. */
public record FilterNode(Plan input, List<Expr> conditions) implements Plan {
  @Override
  public List<Expr.Column> output() {
    return input.output();
  }

  @Override
  public List<Plan> inputs() {
    return List.of(input);
  }

  @Override
  public Plan mapInputs(UnaryOperator<Plan> mapping) {
    return new FilterNode(mapping.apply(input), conditions);
  }

  @Override
  public <R> R accept(Visitor<R> visitor) {
    return visitor.filter(this);
  }
}
