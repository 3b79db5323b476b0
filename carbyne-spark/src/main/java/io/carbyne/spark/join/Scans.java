package io.carbyne.spark.join;

import io.carbyne.core.join.CollectedKeys;
import io.carbyne.core.join.JoinInput;
import io.carbyne.core.join.JoinInput.Narrowing;
import io.carbyne.core.scan.TableScan;
import io.carbyne.format.type.Field;
import io.carbyne.spark.data.Scala;
import io.carbyne.spark.read.FilteredRows;
import io.carbyne.spark.read.PlannedScans;
import io.carbyne.spark.read.ScanSource;
import io.carbyne.spark.rules.Relations;
import io.carbyne.spark.table.PathTable;
import io.carbyne.spark.table.SparkTable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2ScanRelation;
import org.jspecify.annotations.Nullable;

/** Where flows begin: at the leaves that read Carbyne's tables. */
final class Scans {
  private Scans() {}

  /** The conditions are those of a filter right above the leaf. */
  static Flow at(LogicalPlan leaf, List<Expression> conditions) {
    Optional<Flow> flow =
        leaf instanceof DataSourceV2Relation relation
            ? SparkTable.of(relation.table()).map(table -> unplanned(relation, table, conditions))
            : leaf instanceof DataSourceV2ScanRelation planned
                ? planned(planned)
                : Optional.empty();
    return flow.orElseGet(() -> Flow.closed(() -> leaf));
  }

  private static Flow unplanned(
      DataSourceV2Relation relation, SparkTable table, List<Expression> conditions) {
    ScanSource source = table.source();
    // The target of a change is read through a table of Spark's, which must stay in the plan.
    boolean canNarrow = relation.table() == table || relation.table() instanceof PathTable;
    return flow(
        relation,
        relation,
        source,
        new FilteredRows(source, source.scan(), conditions).scan(),
        canNarrow ? narrowings -> Relations.over(table.narrowed(narrowings), relation) : null);
  }

  private static Optional<Flow> planned(DataSourceV2ScanRelation leaf) {
    return SparkTable.of(leaf.relation().table())
        .flatMap(table -> PlannedScans.input(leaf.scan()).map(rows -> planned(leaf, table, rows)));
  }

  private static Flow planned(DataSourceV2ScanRelation leaf, SparkTable table, TableScan rows) {
    Function<List<Narrowing>, LogicalPlan> narrow =
        narrowings ->
            leaf.copy(
                Relations.over(table.narrowed(narrowings), leaf.relation()),
                PlannedScans.narrowed(leaf.scan(), narrowings),
                leaf.output(),
                leaf.keyGroupedPartitioning(),
                leaf.ordering());
    boolean canNarrow = PlannedScans.canNarrow(leaf.scan());
    return flow(leaf, leaf.relation(), table.source(), rows, canNarrow ? narrow : null);
  }

  private static Flow flow(
      LogicalPlan leaf,
      DataSourceV2Relation relation,
      ScanSource source,
      TableScan rows,
      @Nullable Function<List<Narrowing>, LogicalPlan> narrow) {
    JoinInput input = new JoinInput(source.snapshot(), rows);
    Map<String, Field> keys = new HashMap<>();
    source.schema().fields().stream()
        .filter(field -> CollectedKeys.takes(field.type()) && !field.isCollated())
        .forEach(field -> keys.put(field.name(), field));
    Map<ExprId, Set<Flow.Origin>> columns = new HashMap<>();
    for (AttributeReference attribute : Scala.list(relation.output())) {
      Field field = keys.get(attribute.name());
      if (field != null && leaf.outputSet().contains(attribute)) {
        columns.put(attribute.exprId(), Set.of(new Flow.Origin(input, field)));
      }
    }
    return new Flow(
        columns,
        narrow == null ? Map.of() : columns,
        () ->
            narrow == null || input.narrowings().isEmpty()
                ? leaf
                : narrow.apply(input.narrowings()));
  }
}
