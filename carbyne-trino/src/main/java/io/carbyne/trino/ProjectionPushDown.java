package io.carbyne.trino;

import static java.util.Objects.requireNonNull;

import io.carbyne.core.expr.Arithmetic;
import io.carbyne.core.expr.Evaluator;
import io.carbyne.core.plan.ScanNode;
import io.trino.plugin.base.projection.ApplyProjectionUtil;
import io.trino.spi.connector.Assignment;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.ProjectionApplicationResult;
import io.trino.spi.expression.Call;
import io.trino.spi.expression.ConnectorExpression;
import io.trino.spi.expression.Variable;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Makes a scan read only the columns and fields that a projection names, and compute the
 * expressions that it can. Trino offers an aggregate only once the scan produces all of the
 * aggregate's arguments.
 */
final class ProjectionPushDown {
  private final ScanPlan plan;
  private final Map<String, ColumnHandle> assignments;
  private final Set<String> usedNames;
  private final Map<TrinoColumn, Assignment> wanted = new LinkedHashMap<>();

  ProjectionPushDown(ScanPlan plan, Map<String, ColumnHandle> assignments) {
    this.plan = plan;
    this.assignments = assignments;
    this.usedNames = new HashSet<>(assignments.keySet());
  }

  /** Returns nothing if the plan is unchanged. */
  Optional<ProjectionApplicationResult<ConnectorTableHandle>> apply(
      List<ConnectorExpression> projections) {
    List<ConnectorExpression> rewritten = projections.stream().map(this::rewrite).toList();
    return wanted.keySet().equals(plan.columns())
        ? Optional.empty()
        : Optional.of(
            new ProjectionApplicationResult<>(
                new TrinoTableHandle(plan.withColumns(Set.copyOf(wanted.keySet()))),
                rewritten,
                List.copyOf(wanted.values()),
                false));
  }

  private ConnectorExpression rewrite(ConnectorExpression projection) {
    Optional<ComputedColumn> computed = compute(projection);
    if (computed.isPresent()) {
      return want(computed.get(), unusedName("expr"), projection);
    }
    Map<ConnectorExpression, Variable> variables = new HashMap<>();
    for (ConnectorExpression reference :
        ApplyProjectionUtil.extractSupportedProjectedColumns(projection)) {
      var parts = ApplyProjectionUtil.createProjectedColumnRepresentation(reference);
      String name = parts.getVariable().getName();
      TrinoColumn column = (TrinoColumn) requireNonNull(assignments.get(name));
      variables.put(
          reference,
          parts.isVariable()
              ? want(column, name, reference)
              : want(
                  ((ColumnPath) column).child(parts.getDereferenceIndices()),
                  unusedName(name),
                  reference));
    }
    return ApplyProjectionUtil.replaceWithNewVariables(projection, variables);
  }

  /**
   * Translates a projection that the scan can compute. The core cannot hand a failing row back to
   * Trino, so statistics must prove that no row fails. Casts other than to a wider integer are left
   * to Trino, which can push a join's dynamic filter through them.
   */
  private Optional<ComputedColumn> compute(ConnectorExpression projection) {
    if (!(projection instanceof Call) || !plan.isPlainScan()) {
      return Optional.empty();
    }
    ScanNode scan = plan.scan();
    return new Scalars(assignments)
        .translate(projection)
        .filter(value -> !value.calls(Arithmetic.CAST) || TrinoColumn.isWidening(value))
        .filter(value -> Evaluator.canCompute(value) && scan.statistics().cannotFail(value))
        .filter(value -> AggregatePlanner.mayTake(scan))
        .map(value -> ComputedColumn.of(scan.text().of(value), value.type(), value));
  }

  private Variable want(TrinoColumn column, String name, ConnectorExpression value) {
    Assignment assignment =
        wanted.computeIfAbsent(column, key -> new Assignment(name, column, value.getType()));
    return new Variable(assignment.getVariable(), value.getType());
  }

  private String unusedName(String stem) {
    int number = usedNames.size();
    while (!usedNames.add(stem + "_" + number)) {
      number++;
    }
    return stem + "_" + number;
  }
}
