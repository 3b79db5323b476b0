package io.carbyne.trino;

import io.carbyne.core.scan.ScanEstimates;
import io.carbyne.core.scan.TableScan;
import io.carbyne.format.filter.Statistics;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Layout;
import io.carbyne.format.type.Schema;
import io.carbyne.format.type.Type;
import io.carbyne.format.type.Value;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.statistics.ColumnStatistics;
import io.trino.spi.statistics.DoubleRange;
import io.trino.spi.statistics.Estimate;
import io.trino.spi.statistics.TableStatistics;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** What Trino orders its joins by. The optimizer asks often, so a transaction keeps the answers. */
final class ScanStatistics {
  private final Map<TableScan, Long> rowCounts = new ConcurrentHashMap<>();
  private final DistinctCounts distinctCounts;

  ScanStatistics(DistinctCounts distinctCounts) {
    this.distinctCounts = distinctCounts;
  }

  TableStatistics of(ScanPlan plan) {
    ScanEstimates estimates = new ScanEstimates(plan.filtered());
    long rows = rowCounts.computeIfAbsent(plan.filtered(), scan -> estimates.rowCount());
    Map<ColumnHandle, ColumnStatistics> columns = new HashMap<>();
    for (ColumnPath column : plan.columns()) {
      Field field = column.field();
      Statistics stored = estimates.statistics(field.id());
      double nulls = (double) stored.nullCount() / Math.max(1, stored.valueCount());
      ColumnStatistics.Builder known =
          ColumnStatistics.builder().setNullsFraction(Estimate.of(nulls));
      if (field.type().layout() == Layout.BYTES || field.type().isNested()) {
        known.setDataSize(Estimate.of(rows * estimates.plainBytesPerRow(Schema.of(field))));
      }
      if (!field.type().isNested()) {
        long distinct = distinctCounts.of(plan.source(), field, stored);
        known
            .setDistinctValuesCount(Estimate.of((double) Math.min(rows, distinct)))
            .setRange(range(field.type(), stored));
      }
      columns.put(column, known.build());
    }
    return new TableStatistics(Estimate.of((double) rows), columns);
  }

  private static Optional<DoubleRange> range(Type type, Statistics stored) {
    double min = number(type, stored.min());
    double max = number(type, stored.max());
    return min <= max ? Optional.of(new DoubleRange(min, max)) : Optional.empty();
  }

  /** A bound on Trino's scale for its type, or NaN if there is none. */
  private static double number(Type type, @Nullable Value bound) {
    return bound == null
        ? Double.NaN
        : switch (type.kind()) {
          case TINYINT, SMALLINT, INT, BIGINT, DECIMAL, DATE ->
              bound.toUnscaled().doubleValue() / Math.pow(10, type.scale());
          case FLOAT, DOUBLE -> ((Value.Real) bound).value();
          default -> Double.NaN;
        };
  }
}
