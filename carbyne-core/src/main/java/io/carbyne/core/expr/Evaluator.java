package io.carbyne.core.expr;

import io.carbyne.format.vector.Batch;
import io.carbyne.format.vector.Vector;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Evaluates terms on one batch after another. What they have in common is worked out once. */
public final class Evaluator {
  private final List<Expr.Column> columns;

  /** Operands come before the terms that use them. */
  private final Map<Expr, Step> steps = new LinkedHashMap<>();

  private final List<Step> results;

  /** The batches will have these columns, in this order. */
  public Evaluator(List<Expr> terms, List<Expr.Column> columns) {
    this.columns = columns;
    this.results = terms.stream().map(this::step).toList();
  }

  /**
   * A vector for each term, or null if one fails on some row. The next call reuses them. Wide
   * decimals may come as longs: see {@link Digits}.
   */
  public @Nullable Batch evaluate(Batch rows) {
    for (Step step : steps.values()) {
      step.run(rows);
    }
    List<Vector> vectors = new ArrayList<>(results.size());
    for (Step result : results) {
      if (!result.failed.isEmpty()) {
        return null;
      }
      vectors.add(result.values());
    }
    return new Batch(vectors, rows.rowCount());
  }

  private Step step(Expr term) {
    Step step = steps.get(term);
    if (step == null) {
      step = newStep(term);
      steps.put(term, step);
    }
    return step;
  }

  private Step newStep(Expr term) {
    if (term instanceof Expr.Column column) {
      return new LeafSteps.Read(column, columns.indexOf(column));
    } else if (term instanceof Expr.Constant constant) {
      return new LeafSteps.Repeat(constant);
    } else if (term instanceof Expr.Time time) {
      return new TimeStep(time, step(time.input()));
    }
    Expr.Call call = (Expr.Call) term;
    Operation operation = call.operation();
    if (operation == Operation.IN || operation == Operation.LIKE) {
      return new MatchStep(call, step(call.operands().get(0)));
    }
    List<Step> operands = call.operands().stream().map(this::step).toList();
    return switch (operation) {
      case IS_NULL, NOT, AND, OR -> new LogicStep(operation, operands);
      case CASE, COALESCE -> new ChoiceStep(call, operands);
      default -> {
        if (operation.comparison != null) {
          yield new CompareStep(operation.comparison, operands);
        }
        yield ExactTypes.isExact(call.type())
            ? new ExactStep(call, operands)
            : new RealStep(call, operands);
      }
    };
  }
}
