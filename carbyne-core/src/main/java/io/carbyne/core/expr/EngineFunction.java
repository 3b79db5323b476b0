package io.carbyne.core.expr;

import io.carbyne.format.type.Type;
import io.carbyne.format.vector.Batch;
import io.carbyne.format.vector.Vector;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * An expression that the engine computes for the core, from the columns that are its operands. With
 * it the core can finish a query whatever functions that query uses, and errors are the engine's
 * own.
 *
 * @param maxBytes the call fails on a batch whose results take more than this
 */
public record EngineFunction(Fallback engine, long maxBytes) implements ScalarFunction {
  @Override
  public String name() {
    return "ENGINE";
  }

  @Override
  public boolean accepts(Type result, List<Expr> operands) {
    return operands.stream().allMatch(Expr.Column.class::isInstance);
  }

  @Override
  public boolean seesNulls() {
    return true;
  }

  @Override
  public Step newStep(Expr.Call call, Function<Expr, Step> operands) {
    return new EngineStep(this, call.type(), call.operands().stream().map(operands).toList());
  }

  private static final class TooLarge extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  private static final class EngineStep extends Step {
    private final Vector results;
    private final Consumer<Batch> engine;

    EngineStep(EngineFunction function, Type type, List<Step> operands) {
      super(type, operands);
      Vector all = Vector.of(type);
      this.results = all;
      this.engine =
          function.engine.open(
              some -> {
                all.appendRange(some.column(0), 0, some.rowCount());
                if (all.sizeInBytes(0, all.size()) > function.maxBytes) {
                  throw new TooLarge();
                }
              });
    }

    @Override
    Vector compute(Batch batch) {
      results.clear();
      try {
        engine.accept(new Batch(operands.stream().map(Step::values).toList(), batch.rowCount()));
      } catch (TooLarge e) {
        failed.set(0, batch.rowCount());
      }
      return results;
    }
  }
}
