package io.carbyne.core.rewrite;

import io.carbyne.core.expr.Aggregation;
import io.carbyne.core.plan.AggregateNode;
import io.carbyne.core.plan.FilterNode;
import io.carbyne.core.plan.PartialScanNode;
import io.carbyne.core.plan.Plan;
import io.carbyne.core.plan.ProjectNode;
import io.carbyne.core.plan.ScanNode;
import io.carbyne.core.plan.ValuesNode;
import java.util.Optional;

/**
 * Has a scan aggregate its own rows, or answers from statistics or a pre-aggregate in its place.
 */
public final class PushDownAggregates {
  private PushDownAggregates() {}

  public static Plan apply(Plan plan) {
    return plan.transformUp(
        node -> node instanceof AggregateNode aggregate ? push(aggregate) : node);
  }

  private static Plan push(AggregateNode node) {
    if (!node.leaves().stream().allMatch(ScanNode.class::isInstance)) {
      return node;
    }
    return node.input().accept(new Descent(node, node.aggregation()));
  }

  /**
   * Walks down through filters and projections to a scan, and folds them into the aggregation. Any
   * other node leaves the original aggregate as it is.
   */
  private record Descent(AggregateNode original, Aggregation aggregation)
      implements Plan.PartialVisitor<Plan> {
    @Override
    public Plan scan(ScanNode node) {
      return intoScan(original, aggregation, node);
    }

    @Override
    public Plan filter(FilterNode node) {
      return node.input().accept(new Descent(original, aggregation.after(node.conditions())));
    }

    @Override
    public Plan project(ProjectNode node) {
      return node.input().accept(new Descent(original, aggregation.map(node::inline)));
    }

    @Override
    public Plan otherwise() {
      return original;
    }
  }

  private static Plan intoScan(AggregateNode node, Aggregation aggregation, ScanNode scan) {
    if (scan.isLimited() || !scan.isOfSnapshot() || !aggregation.isComputable()) {
      return node;
    }
    Aggregation stored = aggregation.map(scan::toFieldIds);
    PartialScanNode partials = new PartialScanNode(scan, stored, node.fallback(), node.output());
    // With a filter, statistics may leave pages to read that a pre-aggregate does not.
    if (!partials.usesPreAggregate() || scan.conditions().isEmpty()) {
      Optional<ValuesNode> answer =
          AnswerFromStatistics.of(scan, stored, node.mode(), node.output());
      if (answer.isPresent()) {
        return answer.get();
      }
    }
    if (node.mode() == AggregateNode.Mode.PARTIAL) {
      return partials;
    }
    // Merging keeps each column's type and meaning, so it keeps the slot too.
    Aggregation merge =
        stored
            .merging()
            .map(expr -> expr.mapColumns(position -> node.output().get(position.slot())));
    return new AggregateNode(partials, merge, AggregateNode.Mode.FINAL, node.output(), null);
  }
}
