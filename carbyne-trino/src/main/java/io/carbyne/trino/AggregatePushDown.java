package io.carbyne.trino;

import io.carbyne.core.expr.Aggregation;
import io.carbyne.core.plan.AggregateNode;
import io.carbyne.core.plan.Plan;
import io.carbyne.core.plan.ScanNode;
import io.carbyne.format.type.Field;
import io.trino.spi.connector.AggregateFunction;
import io.trino.spi.connector.AggregationApplicationResult;
import io.trino.spi.connector.Assignment;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.expression.ConnectorExpression;
import io.trino.spi.expression.Variable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Pushes an entire aggregate into a scan, if the core gives the same answer as Trino and is faster.
 */
record AggregatePushDown(ScanPlan plan, TrinoTypes types, AggregatePlanner planner) {
  Optional<AggregationApplicationResult<ConnectorTableHandle>> apply(
      List<AggregateFunction> functions,
      Map<String, ColumnHandle> assignments,
      List<List<ColumnHandle>> groupingSets) {
    if (!plan.isPlainScan() || groupingSets.size() != 1) {
      return Optional.empty();
    }
    List<TrinoColumn> keys = groupingSets.getFirst().stream().map(TrinoColumn.class::cast).toList();
    if (keys.size() > Aggregation.MAX_KEYS
        || !keys.stream().map(TrinoColumn::field).allMatch(TrinoTypes::comparesAlike)) {
      return Optional.empty();
    }
    ScanNode scan = plan.scan();
    int firstSlot = 1 + scan.schema().allFields().stream().mapToInt(Field::id).max().orElse(0);
    AggregateCalls calls =
        new AggregateCalls(scan.statistics(), assignments, firstSlot + keys.size());
    List<TrinoColumn> results = new ArrayList<>();
    for (AggregateFunction function : functions) {
      Optional<ComputedColumn> result =
          calls
              .translate(function)
              .filter(column -> types.of(column.field()).equals(function.getOutputType()));
      if (result.isEmpty()) {
        return Optional.empty();
      }
      results.add(result.get());
    }
    Aggregation aggregation =
        new Aggregation(List.of(), keys.stream().map(TrinoColumn::expr).toList(), calls.measures());
    return planner
        .plan(AggregateNode.of(scan, aggregation, AggregateNode.Mode.COMPLETE, firstSlot, null))
        .map(root -> answer(root, keys, results));
  }

  private AggregationApplicationResult<ConnectorTableHandle> answer(
      Plan root, List<TrinoColumn> keys, List<TrinoColumn> results) {
    Map<TrinoColumn, Assignment> outputs = new LinkedHashMap<>();
    Map<TrinoColumn, TrinoColumn> inputsByKey = new HashMap<>();
    Map<ColumnHandle, ColumnHandle> keysByInput = new HashMap<>();
    for (int i = 0; i < keys.size(); i++) {
      TrinoColumn input = keys.get(i);
      TrinoColumn key =
          ComputedColumn.of(input.toString(), input.field().type(), root.output().get(i));
      assign(key, "key", outputs);
      inputsByKey.put(key, input);
      keysByInput.put(input, key);
    }
    List<ConnectorExpression> projections =
        results.stream().map(result -> assign(result, "result", outputs)).toList();
    return new AggregationApplicationResult<>(
        new TrinoTableHandle(
            new ScanPlan(plan.source(), root, Set.copyOf(outputs.keySet()), inputsByKey)),
        projections,
        List.copyOf(outputs.values()),
        keysByInput,
        false);
  }

  /** Trino allows a column only once in a scan, even if the query asks for it twice. */
  private ConnectorExpression assign(
      TrinoColumn column, String stem, Map<TrinoColumn, Assignment> outputs) {
    String name = stem + "_" + outputs.size();
    Assignment assignment =
        outputs.computeIfAbsent(
            column, key -> new Assignment(name, column, types.of(column.field())));
    return new Variable(assignment.getVariable(), assignment.getType());
  }
}
