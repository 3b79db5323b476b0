package io.carbyne.core.model;

import io.carbyne.core.aggregate.AggregateSplit;
import io.carbyne.core.exec.Aggregator;
import io.carbyne.core.expr.Aggregation;
import io.carbyne.core.expr.Expr;
import io.carbyne.core.expr.Measure;
import io.carbyne.core.meta.DataMap;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.core.model.Tally.Event;
import io.carbyne.core.preaggregate.AggregateScan;
import io.carbyne.core.preaggregate.PreAggregate;
import io.carbyne.core.scan.TableScan;
import io.carbyne.core.txn.Table;
import io.carbyne.format.file.ScanMetrics;
import io.carbyne.format.testing.PlainRows;
import io.carbyne.format.type.Field;
import io.carbyne.format.vector.BatchReader;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** {@code SELECT part, count(*), sum(amount) GROUP BY part}, and a pre-aggregate for it. */
final class TotalsQuery {
  /** One group's results. */
  record Totals(long rows, long amount) {
    Totals plus(Totals other) {
      return new Totals(rows + other.rows, amount + other.amount);
    }
  }

  private TotalsQuery() {}

  static DataMap preAggregate(Snapshot snapshot, String name, boolean deferred) {
    Aggregation query = query(snapshot);
    return new PreAggregate(query.conditions(), query.keys(), query.measures())
        .toDataMap(name, "preaggregate", Map.of(), deferred, "SELECT");
  }

  /** The totals of each partition. */
  static Map<Long, Totals> run(Table table, Snapshot snapshot, Columns columns, Tally tally) {
    TableScan rows = table.reader().scan(snapshot);
    AggregateScan scan =
        new AggregateScan(table.reader(), snapshot, rows, query(snapshot), null, Map.of());
    if (scan.usesPreAggregate()) {
      tally.count(Event.PRE_AGGREGATE_ANSWERED);
    }
    Map<Long, Totals> totals = new HashMap<>();
    for (AggregateSplit split : scan.splits(1)) {
      BatchReader partials =
          split.open(Aggregator.Aim.FEWEST_ROWS, Aggregator.MEMORY, new ScanMetrics());
      for (List<Object> cells : PlainRows.drain(partials)) {
        Totals partial = new Totals((Long) cells.get(1), columns.toAmount(cells.get(2)));
        totals.merge((Long) cells.get(0), partial, Totals::plus);
      }
    }
    return totals;
  }

  private static Aggregation query(Snapshot snapshot) {
    Measure sum = new Measure(Measure.Reduction.SUM, column(snapshot, "amount"));
    return new Aggregation(
        List.of(), List.of(column(snapshot, "part")), List.of(Measure.ROWS, sum));
  }

  private static Expr column(Snapshot snapshot, String name) {
    Field field = snapshot.definition().column(name);
    return new Expr.Column(field.id(), field.type());
  }
}
