package io.carbyne.trino;

import static java.util.Objects.requireNonNull;

import io.carbyne.core.scan.ColumnOrder;
import io.carbyne.format.filter.Filter;
import io.carbyne.format.type.Field;
import io.trino.plugin.base.expression.ConnectorExpressions;
import io.trino.plugin.base.projection.ApplyProjectionUtil;
import io.trino.spi.connector.Assignment;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.Constraint;
import io.trino.spi.connector.ConstraintApplicationResult;
import io.trino.spi.connector.ProjectionApplicationResult;
import io.trino.spi.connector.SortItem;
import io.trino.spi.expression.ConnectorExpression;
import io.trino.spi.expression.Variable;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.TupleDomain;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Takes what Trino offers of a query. Each answer is empty if the plan stays as it was. */
record PushDown(ScanPlan plan, TrinoTypes types) {
  /** A scan would gain nothing from a larger limit, and its sums would overflow. */
  private static final long LARGEST_LIMIT = Integer.MAX_VALUE;

  Optional<ConstraintApplicationResult<ConnectorTableHandle>> filter(Constraint constraint) {
    if (plan.limit().isPresent() || constraint.getSummary().isNone()) {
      return Optional.empty();
    }
    Map<Filter, String> taken = new LinkedHashMap<>();
    Map<ColumnHandle, Domain> domainsLeft = new HashMap<>();
    constraint
        .getSummary()
        .getDomains()
        .orElseThrow()
        .forEach(
            (column, domain) -> {
              Optional<Filter> filter = Domains.exactly(((ColumnPath) column).field(), domain);
              if (filter.isPresent()) {
                taken.put(
                    filter.get(),
                    column
                        + " in "
                        + domain.getValues()
                        + (domain.isNullAllowed() ? " or null" : ""));
              } else {
                domainsLeft.put(column, domain);
              }
            });
    Conditions conditions = new Conditions(constraint.getAssignments(), types);
    List<ConnectorExpression> conditionsLeft = new ArrayList<>();
    for (ConnectorExpression condition :
        ConnectorExpressions.extractConjuncts(constraint.getExpression())) {
      conditions
          .translate(condition)
          .ifPresentOrElse(
              filter -> taken.put(filter, condition.toString()),
              () -> conditionsLeft.add(condition));
    }
    ScanPlan filtered = plan.where(taken);
    return filtered.equals(plan)
        ? Optional.empty()
        : Optional.of(
            new ConstraintApplicationResult<>(
                new TableHandle(filtered),
                TupleDomain.withColumnDomains(domainsLeft),
                ConnectorExpressions.and(conditionsLeft),
                false));
  }

  /** Reads only the columns, and the fields of rows, that the expressions name. */
  Optional<ProjectionApplicationResult<ConnectorTableHandle>> project(
      List<ConnectorExpression> projections, Map<String, ColumnHandle> assignments) {
    Map<ConnectorExpression, Variable> variables = new HashMap<>();
    Map<ColumnPath, Assignment> wanted = new LinkedHashMap<>();
    for (ConnectorExpression projection : projections) {
      for (ConnectorExpression reference :
          ApplyProjectionUtil.extractSupportedProjectedColumns(projection)) {
        var parts = ApplyProjectionUtil.createProjectedColumnRepresentation(reference);
        String name = parts.getVariable().getName();
        ColumnPath column =
            ((ColumnPath) requireNonNull(assignments.get(name)))
                .child(parts.getDereferenceIndices());
        Assignment assignment =
            wanted.computeIfAbsent(
                column,
                key ->
                    new Assignment(
                        parts.isVariable() ? name : name + "#" + column.field().id(),
                        column,
                        reference.getType()));
        variables.put(reference, new Variable(assignment.getVariable(), reference.getType()));
      }
    }
    if (wanted.keySet().equals(plan.columns())) {
      return Optional.empty();
    }
    return Optional.of(
        new ProjectionApplicationResult<>(
            new TableHandle(plan.withColumns(Set.copyOf(wanted.keySet()))),
            projections.stream()
                .map(
                    projection ->
                        ApplyProjectionUtil.replaceWithNewVariables(projection, variables))
                .toList(),
            List.copyOf(wanted.values()),
            false));
  }

  /** A scan that gives at least the first rows in an order. Trino still sorts and cuts them. */
  Optional<ConnectorTableHandle> first(
      long count, List<SortItem> order, Map<String, ColumnHandle> assignments) {
    List<ColumnOrder> keys = new ArrayList<>();
    for (SortItem item : order) {
      Field field = ((ColumnPath) requireNonNull(assignments.get(item.getName()))).field();
      // Where Trino puts NaN depends on where it puts nulls.
      if (!TrinoTypes.isComparable(field) || TrinoTypes.hasNaN(field)) {
        return Optional.empty();
      }
      keys.add(
          new ColumnOrder(
              field.id(), !item.getSortOrder().isAscending(), item.getSortOrder().isNullsFirst()));
    }
    return plan.limit().isPresent() || count < 1 || count > LARGEST_LIMIT
        ? Optional.empty()
        : Optional.of(new TableHandle(plan.first(count, keys)));
  }
}
