package io.carbyne.spark.read;

import io.carbyne.core.scan.LocalReads;
import io.carbyne.core.scan.TableScan;
import io.carbyne.format.filter.Statistics;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Schema;
import io.carbyne.format.type.Value;
import io.carbyne.spark.data.SparkTypes;
import io.carbyne.spark.data.SparkValues;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.connector.expressions.NamedReference;
import org.apache.spark.sql.connector.expressions.aggregate.AggregateFunc;
import org.apache.spark.sql.connector.expressions.aggregate.Aggregation;
import org.apache.spark.sql.connector.expressions.aggregate.Count;
import org.apache.spark.sql.connector.expressions.aggregate.CountStar;
import org.apache.spark.sql.connector.expressions.aggregate.Max;
import org.apache.spark.sql.connector.expressions.aggregate.Min;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Answers counts, minima and maxima over a whole scan on the driver, where that is quick. */
record Aggregates(TableScan scan, Predicates predicates) {

  Optional<DriverScan> answer(Aggregation aggregation, String description) {
    List<AggregateFunc> functions = List.of(aggregation.aggregateExpressions());
    if (aggregation.groupByExpressions().length > 0
        || !functions.stream().allMatch(f -> f instanceof CountStar || argument(f).isPresent())) {
      return Optional.empty();
    }
    List<Field> columns = functions.stream().flatMap(f -> argument(f).stream()).distinct().toList();
    Set<Integer> bounded =
        functions.stream()
            .filter(function -> !(function instanceof Count))
            .flatMap(function -> argument(function).stream())
            .map(Field::id)
            .collect(Collectors.toSet());
    return new LocalReads(scan)
        .summarize(new Schema(columns), bounded)
        .map(summary -> row(functions, columns, summary, description));
  }

  private DriverScan row(
      List<AggregateFunc> functions,
      List<Field> columns,
      LocalReads.Summary summary,
      String description) {
    StructType schema = new StructType();
    List<@Nullable Object> cells = new ArrayList<>();
    for (AggregateFunc function : functions) {
      Field field = argument(function).orElse(null);
      DataType type = DataTypes.LongType;
      if (field == null) {
        cells.add(summary.rowCount());
      } else {
        Statistics column = summary.columns().get(columns.indexOf(field));
        if (function instanceof Count) {
          cells.add(column.valueCount() - column.nullCount());
        } else {
          Value bound = function instanceof Min ? column.min() : column.max();
          cells.add(SparkValues.toObject(column.hasValues() ? bound : null, field));
          type = SparkTypes.inQueries(field);
        }
      }
      schema =
          schema.add(function.describe(), type, function instanceof Min || function instanceof Max);
    }
    return new DriverScan(
        schema, List.of(new GenericInternalRow(cells.toArray())), description, scan);
  }

  private Optional<Field> argument(AggregateFunc function) {
    boolean supported =
        function instanceof Min
            || function instanceof Max
            || (function instanceof Count count && !count.isDistinct());
    return supported
            && function.children()[0] instanceof NamedReference column
            && column.fieldNames().length == 1
        ? predicates.comparable(column)
        : Optional.empty();
  }
}
