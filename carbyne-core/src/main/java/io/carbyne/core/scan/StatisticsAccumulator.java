package io.carbyne.core.scan;

import io.carbyne.core.sort.RowOrder;
import io.carbyne.format.filter.Statistics;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Schema;
import io.carbyne.format.vector.Batch;
import io.carbyne.format.vector.Vector;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;

/** Adds up the counts and exact bounds of some columns, from statistics and from rows. */
final class StatisticsAccumulator {
  private final List<Field> fields;
  private final Set<Integer> bounded;
  private final List<Statistics> totals;
  private long rowCount;

  StatisticsAccumulator(Schema columns, Set<Integer> bounded) {
    this.fields = columns.fields();
    this.bounded = bounded;
    this.totals = new ArrayList<>(Collections.nCopies(fields.size(), Statistics.EMPTY));
  }

  /**
   * Adds rows from their statistics alone. Returns false, and adds nothing, if a required minimum
   * or maximum is not exact.
   */
  boolean addIfExact(long rows, IntFunction<Statistics> statistics) {
    for (int id : bounded) {
      Statistics column = statistics.apply(id);
      if (column.hasValues() && !(column.minExact() && column.maxExact())) {
        return false;
      }
    }
    for (int i = 0; i < fields.size(); i++) {
      totals.set(i, totals.get(i).merge(statistics.apply(fields.get(i).id())));
    }
    rowCount += rows;
    return true;
  }

  void add(Batch batch) {
    for (int i = 0; i < fields.size(); i++) {
      totals.set(i, totals.get(i).merge(statisticsOf(batch, i)));
    }
    rowCount += batch.rowCount();
  }

  private Statistics statisticsOf(Batch batch, int column) {
    Vector values = batch.column(column);
    List<Vector> all = batch.columns();
    RowOrder order = new RowOrder(List.of(column));
    int min = -1;
    int max = -1;
    int rows = bounded.contains(fields.get(column).id()) ? values.size() : 0;
    for (int row = 0; row < rows; row++) {
      if (!values.isNull(row)) {
        min = min < 0 || order.compare(all, row, all, min) < 0 ? row : min;
        max = max < 0 || order.compare(all, row, all, max) > 0 ? row : max;
      }
    }
    return new Statistics(
        values.size(),
        values.nullCount(),
        0,
        min < 0 ? null : values.value(min),
        min >= 0,
        max < 0 ? null : values.value(max),
        max >= 0);
  }

  LocalReads.Summary summary() {
    return new LocalReads.Summary(rowCount, totals);
  }
}
