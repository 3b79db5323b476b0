package io.carbyne.core.exec;

import io.carbyne.core.expr.Expr;
import io.carbyne.format.type.Type;
import io.carbyne.format.vector.Batch;
import io.carbyne.format.vector.DictionaryVector;
import io.carbyne.format.vector.LongVector;
import io.carbyne.format.vector.Vector;
import java.util.ArrayList;
import java.util.List;

/** Copies the rows that meet a condition. Strings stay codes into their dictionary. */
final class RowSelector {
  private final List<Expr.Column> columns;
  private final List<Vector> kept;
  private int[] positions = {};

  RowSelector(List<Expr.Column> columns) {
    this.columns = columns;
    this.kept = new ArrayList<>(columns.stream().map(column -> Vector.of(column.type())).toList());
  }

  /** The rows whose verdict is true. The next call reuses the result's vectors. */
  Batch keep(Batch rows, LongVector verdicts) {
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
