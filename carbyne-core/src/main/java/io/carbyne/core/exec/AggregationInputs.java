package io.carbyne.core.exec;

import io.carbyne.core.expr.Evaluator;
import io.carbyne.core.expr.Expr;
import io.carbyne.core.expr.Operation;
import io.carbyne.format.type.Type;
import io.carbyne.format.vector.Batch;
import io.carbyne.format.vector.DictionaryVector;
import io.carbyne.format.vector.LongVector;
import io.carbyne.format.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns batches of columns into batches of an aggregation's keys and measured values. */
final class AggregationInputs {
  private final List<Expr.Column> columns;
  private final Evaluator terms;
  private final @Nullable Evaluator condition;
  private final List<Vector> kept;
  private int[] positions = {};

  AggregationInputs(Aggregation aggregation) {
    columns = aggregation.columns();
    terms = new Evaluator(aggregation.inputs(), columns);
    List<Expr> tests = aggregation.conditions();
    condition =
        tests.isEmpty() ? null : new Evaluator(List.of(Expr.join(Operation.AND, tests)), columns);
    kept = new ArrayList<>(columns.stream().map(column -> Vector.of(column.type())).toList());
  }

  /** Null if a term fails. The batch may have no rows. */
  @Nullable Batch of(Batch rows) {
    if (condition == null) {
      return terms.evaluate(rows);
    }
    Batch verdicts = condition.evaluate(rows);
    return verdicts == null ? null : terms.evaluate(keep(rows, (LongVector) verdicts.column(0)));
  }

  private Batch keep(Batch rows, LongVector verdicts) {
    positions = positions.length < rows.rowCount() ? new int[rows.rowCount()] : positions;
    int count = 0;
    for (int row = 0; row < rows.rowCount(); row++) {
      positions[count] = row;
      count += verdicts.isNull(row) ? 0 : (int) verdicts.get(row);
    }
    if (count == rows.rowCount()) {
      return rows;
    }
    for (int i = 0; i < kept.size(); i++) {
      kept.set(i, gather(rows.column(i), count, kept.get(i), columns.get(i).type()));
    }
    return new Batch(kept, count);
  }

  private Vector gather(Vector source, int count, Vector last, Type type) {
    if (source instanceof DictionaryVector coded) {
      DictionaryVector into =
          last instanceof DictionaryVector same && same.dictionary() == coded.dictionary()
              ? same
              : new DictionaryVector(type, coded.dictionary());
      long[] codes = into.reset(count);
      for (int i = 0; i < count; i++) {
        codes[i] = coded.code(positions[i]);
        if (coded.isNull(positions[i])) {
          into.markNull(i);
        }
      }
      return into;
    }
    Vector into = last instanceof DictionaryVector ? Vector.of(type) : last;
    into.clear();
    into.appendRows(source, positions, 0, count);
    return into;
  }
}
