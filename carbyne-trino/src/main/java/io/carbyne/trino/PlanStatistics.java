package io.carbyne.trino;

import io.carbyne.core.expr.Expr;
import io.carbyne.core.plan.ScanStatistics;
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
import org.jspecify.annotations.Nullable;

/**
 * Estimates a plan's output, which Trino uses to order its joins. Trino accounts for limits itself.
 */
record PlanStatistics(ScanPlan plan, DistinctCounts distinctCounts) {
  TableStatistics estimate() {
    double rows = (double) plan.scan().select(Schema.of()).estimate().rows();
    double outputRows = plan.isAggregated() ? groupsAmong(rows) : rows;
    Map<ColumnHandle, ColumnStatistics> columns = new HashMap<>();
    for (TrinoColumn column : plan.columns()) {
      plan.inputOf(column).ifPresent(input -> columns.put(column, of(input, outputRows)));
    }
    return new TableStatistics(Estimate.of(outputRows), columns);
  }

  /**
   * Estimates the number of groups. Like Trino, it assumes independent keys. Null counts as a key.
   */
  private double groupsAmong(double rows) {
    double groups = 1;
    for (TrinoColumn key : plan.groupKeys().values()) {
      ColumnStatistics known = of(key, rows);
      double values =
          known.getDistinctValuesCount().getValue()
              + Math.ceil(known.getNullsFraction().getValue());
      groups = Math.min(rows, groups * values);
    }
    return groups;
  }

  private ColumnStatistics of(TrinoColumn column, double rows) {
    Expr value = column.unwidened();
    if (value instanceof Expr.Column stored) {
      return ofStored(stored, rows);
    }
    double notNull = 1;
    double distinct = 1;
    for (Expr.Column operand : value.columns().distinct().toList()) {
      ColumnStatistics known = ofStored(operand, rows);
      notNull *= 1 - known.getNullsFraction().getValue();
      distinct = Math.min(rows, distinct * known.getDistinctValuesCount().getValue());
    }
    return ColumnStatistics.builder()
        .setNullsFraction(Estimate.of(1 - notNull))
        .setDistinctValuesCount(Estimate.of(distinct))
        .build();
  }

  private ColumnStatistics ofStored(Expr.Column column, double rows) {
    Field field = plan.scan().field(column);
    ScanStatistics.Column stored = plan.scan().statistics().of(field);
    double nulls = (double) stored.nulls() / Math.max(1, stored.values() + stored.nulls());
    ColumnStatistics.Builder known =
        ColumnStatistics.builder().setNullsFraction(Estimate.of(nulls));
    if (field.type().layout() == Layout.BYTES || field.type().isNested()) {
      known.setDataSize(Estimate.of(rows * stored.plainBytesPerRow()));
    }
    if (!field.type().isNested()) {
      double distinct = (double) distinctCounts.of(plan, field, stored);
      known
          .setDistinctValuesCount(Estimate.of(Math.min(rows, distinct)))
          .setRange(range(field.type(), stored));
    }
    return known.build();
  }

  private static Optional<DoubleRange> range(Type type, ScanStatistics.Column stored) {
    double min = number(type, stored.min());
    double max = number(type, stored.max());
    return min <= max ? Optional.of(new DoubleRange(min, max)) : Optional.empty();
  }

  /**
   * Converts a minimum or a maximum to the double that Trino's statistics use, or to NaN if there
   * is none.
   */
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
