package io.carbyne.trino;

import static java.util.Objects.requireNonNull;

import io.carbyne.core.expr.Expr;
import io.carbyne.core.expr.SortKey;
import io.carbyne.core.plan.ScanNode;
import io.carbyne.core.plan.TopNNode;
import io.trino.plugin.base.expression.ConnectorExpressions;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.Constraint;
import io.trino.spi.connector.ConstraintApplicationResult;
import io.trino.spi.connector.SortItem;
import io.trino.spi.expression.ConnectorExpression;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.TupleDomain;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Pushes filters and limits into a scan. Each method returns nothing if the plan is unchanged. */
record PushDown(ScanPlan plan) {
  /** A scan would gain nothing from a larger limit, and arithmetic on the limit would overflow. */
  private static final long LARGEST_LIMIT = Integer.MAX_VALUE;

  Optional<ConstraintApplicationResult<ConnectorTableHandle>> filter(Constraint constraint) {
    if (!plan.isPlainScan() || constraint.getSummary().isNone()) {
      return Optional.empty();
    }
    ScanNode scan = plan.scan();
    Set<Expr> taken = new LinkedHashSet<>();
    Map<ColumnHandle, Domain> domainsLeft = new HashMap<>();
    constraint
        .getSummary()
        .getDomains()
        .orElseThrow()
        .forEach(
            (column, domain) ->
                Domains.exactly((TrinoColumn) column, domain)
                    .filter(scan::canFilter)
                    .ifPresentOrElse(taken::add, () -> domainsLeft.put(column, domain)));
    Conditions conditions = new Conditions(constraint.getAssignments());
    List<ConnectorExpression> conditionsLeft = new ArrayList<>();
    for (ConnectorExpression condition :
        ConnectorExpressions.extractConjuncts(constraint.getExpression())) {
      conditions
          .translate(condition)
          .filter(scan::canFilter)
          .ifPresentOrElse(taken::add, () -> conditionsLeft.add(condition));
    }
    scan.conditions().forEach(taken::remove);
    return taken.isEmpty()
        ? Optional.empty()
        : Optional.of(
            new ConstraintApplicationResult<>(
                new TrinoTableHandle(plan.withRoot(scan.where(List.copyOf(taken)))),
                TupleDomain.withColumnDomains(domainsLeft),
                ConnectorExpressions.and(conditionsLeft),
                false));
  }

  /**
   * Returns a scan that yields at least the first rows in an order. Trino still sorts and limits
   * them.
   */
  Optional<ConnectorTableHandle> first(
      long count, List<SortItem> order, Map<String, ColumnHandle> assignments) {
    if (!plan.isPlainScan() || count < 1 || count > LARGEST_LIMIT) {
      return Optional.empty();
    }
    List<SortKey> keys = new ArrayList<>();
    for (SortItem item : order) {
      TrinoColumn column = (TrinoColumn) requireNonNull(assignments.get(item.getName()));
      // Where Trino puts NaN depends on where it puts nulls.
      if (!TrinoTypes.comparesAlike(column.field())
          || !(column.unwidened() instanceof Expr.Column stored)) {
        return Optional.empty();
      }
      keys.add(
          new SortKey(
              stored, !item.getSortOrder().isAscending(), item.getSortOrder().isNullsFirst()));
    }
    return Optional.of(
        new TrinoTableHandle(plan.withRoot(new TopNNode(plan.root(), keys, 0, count))));
  }
}
