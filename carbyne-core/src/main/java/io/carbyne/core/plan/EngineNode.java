package io.carbyne.core.plan;

import io.carbyne.core.expr.Expr;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * Work that only the engine can do, such as a window, a union or another format's scan.
 *
 * @param groupedBy columns that the work treats group by group, as an aggregate does its keys.
 *     Removing the input rows that have some value there removes only the output rows that have it
 */
public record EngineNode(List<Plan> inputs, List<Expr.Column> groupedBy) implements Plan {
  @Override
  public List<Expr.Column> output() {
    return groupedBy;
  }

  @Override
  public Plan mapInputs(UnaryOperator<Plan> mapping) {
    return new EngineNode(inputs.stream().map(mapping).toList(), groupedBy);
  }

  @Override
  public <R> R accept(Visitor<R> visitor) {
    return visitor.engine(this);
  }
}
