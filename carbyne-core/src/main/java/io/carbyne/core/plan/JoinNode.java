package io.carbyne.core.plan;

import io.carbyne.core.expr.Expr;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Joins rows whose keys are equal and not null. The engine runs the join, with any other conditions
 * that it has, and the core uses the keys to narrow the scans on both sides.
 */
public record JoinNode(Kind kind, Plan left, Plan right, List<Key> keys) implements Plan {
  /** Says which side's rows are kept even though they have no partner. */
  public enum Kind {
    INNER,
    LEFT_OUTER,
    RIGHT_OUTER,
    /** Gives the left rows that have a partner. */
    SEMI,
    /** Gives the left rows that have none. */
    ANTI;

    public boolean keepsUnmatchedLeft() {
      return this == LEFT_OUTER || this == ANTI;
    }

    public boolean keepsUnmatchedRight() {
      return this == RIGHT_OUTER;
    }
  }

  /** Two expressions of one type, each over its own side. */
  public record Key(Expr left, Expr right) {}

  @Override
  public List<Expr.Column> output() {
    return kind == Kind.SEMI || kind == Kind.ANTI
        ? left.output()
        : Stream.concat(left.output().stream(), right.output().stream()).toList();
  }

  @Override
  public List<Plan> inputs() {
    return List.of(left, right);
  }

  @Override
  public Plan mapInputs(UnaryOperator<Plan> mapping) {
    return new JoinNode(kind, mapping.apply(left), mapping.apply(right), keys);
  }

  @Override
  public <R> R accept(Visitor<R> visitor) {
    return visitor.join(this);
  }
}
