package io.carbyne.core.rewrite;

import io.carbyne.core.expr.Expr;
import io.carbyne.core.plan.FilterNode;
import io.carbyne.core.plan.Plan;
import io.carbyne.core.plan.ScanNode;
import java.util.ArrayList;
import java.util.List;

/** Moves into a scan those conditions above it that the scan can decide by itself. */
public final class PushDownFilters {
  private PushDownFilters() {}

  public static Plan apply(Plan plan) {
    return plan.transformUp(
        node ->
            node instanceof FilterNode filter && filter.input() instanceof ScanNode scan
                ? push(filter.conditions(), scan)
                : node);
  }

  private static Plan push(List<Expr> conditions, ScanNode scan) {
    List<Expr> taken = new ArrayList<>();
    List<Expr> left = new ArrayList<>();
    conditions.forEach(condition -> (scan.canFilter(condition) ? taken : left).add(condition));
    return left.isEmpty() ? scan.where(taken) : new FilterNode(scan.where(taken), left);
  }
}
