package io.carbyne.core.expr;

import io.carbyne.format.vector.Batch;
import io.carbyne.format.vector.Vector;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Computes expressions for one batch after another. A part that they share is computed once. */
public final class Evaluator {
  /** Every branch is computed for every row, so the engine does better with a larger expression. */
  private static final int MAX_NODES = 400;

  private final List<Integer> slots;

  /** Operands come before the expressions that use them. */
  private final Map<Expr, Step> steps = new LinkedHashMap<>();

  private final List<Step> results;

  /** The batches will have these columns, in this order. */
  public Evaluator(List<Expr> exprs, List<Expr.Column> columns) {
    this.slots = columns.stream().map(Expr.Column::slot).toList();
    this.results = exprs.stream().map(this::step).toList();
  }

  /** Whether an expression is one to compute in the core: over atomic values, and not too large. */
  public static boolean canCompute(Expr expr) {
    return nodesLeftAfter(expr, MAX_NODES) >= 0;
  }

  private static int nodesLeftAfter(Expr expr, int allowed) {
    List<Expr> operands = expr.operands();
    if (expr.type().isNested()
        || (expr instanceof Expr.Call call && !call.function().isComputable())) {
      return -1;
    }
    int left = allowed - 1;
    // The members of a list are looked up, and not computed.
    for (int i = 0; left >= 0 && i < (expr.calls(ValueMatch.IN) ? 1 : operands.size()); i++) {
      left = nodesLeftAfter(operands.get(i), left);
    }
    return left;
  }

  /**
   * A vector for each expression, or null if one fails on some row. The next call reuses the
   * vectors. Wide decimals may come as longs: see {@link Digits}.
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

  private Step step(Expr expr) {
    Step step = steps.get(expr);
    if (step == null) {
      step = expr.accept(new NewStep());
      steps.put(expr, step);
    }
    return step;
  }

  private final class NewStep implements Expr.Visitor<Step> {
    @Override
    public Step column(Expr.Column column) {
      return new LeafSteps.Read(column, slots.indexOf(column.slot()));
    }

    @Override
    public Step constant(Expr.Constant constant) {
      return new LeafSteps.Repeat(constant);
    }

    @Override
    public Step call(Expr.Call call) {
      return call.function().newStep(call, Evaluator.this::step);
    }

    @Override
    public Step time(Expr.Time time) {
      return new TimeStep(time, step(time.input()));
    }
  }
}
