package io.carbyne.spark.catalyst.expr;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Expression;

/**
 * Splits conditions at their ANDs and ORs, without recursion, since generated SQL chains thousands.
 */
public final class Conjuncts {
  private Conjuncts() {}

  /** The conditions that must all be true, in their order. */
  public static List<Expression> of(Expression condition) {
    return operands(condition, And.class);
  }

  static List<Expression> operands(Expression condition, Class<?> junction) {
    List<Expression> operands = new ArrayList<>();
    Deque<Expression> left = new ArrayDeque<>(List.of(condition));
    while (!left.isEmpty()) {
      Expression next = left.pop();
      if (junction.isInstance(next)) {
        left.push(next.children().last());
        left.push(next.children().head());
      } else {
        operands.add(next);
      }
    }
    return operands;
  }
}
