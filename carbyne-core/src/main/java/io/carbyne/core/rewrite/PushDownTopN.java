package io.carbyne.core.rewrite;

import io.carbyne.core.expr.FilterDerivation;
import io.carbyne.core.expr.SortKey;
import io.carbyne.core.plan.Plan;
import io.carbyne.core.plan.ProjectNode;
import io.carbyne.core.plan.ScanNode;
import io.carbyne.core.plan.TopNNode;
import io.carbyne.core.scan.ColumnOrder;
import io.carbyne.core.scan.TableScan;
import io.carbyne.format.type.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Moves limits down to where they save most, and has a scan leave out what cannot be among the
 * first rows.
 */
public final class PushDownTopN {
  private PushDownTopN() {}

  public static Plan apply(Plan plan) {
    return plan.transformUp(node -> node instanceof TopNNode top ? push(top) : node);
  }

  private static Plan push(TopNNode top) {
    return top.input().accept(new IntoInput(top));
  }

  /** Pushes a top-N into its input, or returns it unchanged if that kind of input cannot use it. */
  private record IntoInput(TopNNode top) implements Plan.PartialVisitor<Plan> {
    @Override
    public Plan scan(ScanNode node) {
      return top.order().isEmpty() ? limit(top, node) : firstInOrder(top, node);
    }

    @Override
    public Plan project(ProjectNode node) {
      if (!top.order().isEmpty()) {
        return top;
      }
      return node.mapInputs(rows -> push(new TopNNode(rows, List.of(), top.offset(), top.limit())));
    }

    @Override
    public Plan topN(TopNNode node) {
      if (!top.order().isEmpty()) {
        return top;
      }
      long limit = Math.max(0, Math.min(top.limit(), node.limit() - top.offset()));
      return push(new TopNNode(node.input(), node.order(), node.offset() + top.offset(), limit));
    }

    @Override
    public Plan otherwise() {
      return top;
    }
  }

  /** Where statistics can find exactly the wanted rows, nothing is left to do above the scan. */
  private static Plan limit(TopNNode top, ScanNode scan) {
    List<String> cuts = new ArrayList<>();
    if (top.limit() < Integer.MAX_VALUE + 1L) {
      cuts.add("limit " + top.limit());
    }
    if (top.offset() > 0) {
      cuts.add("offset " + top.offset());
    }
    Optional<TableScan> page = scan.rows().page(top.offset(), top.limit());
    if (page.isPresent()) {
      return scan.cut(page.get(), cuts);
    }
    return scan.isLimited() || top.end() >= Integer.MAX_VALUE
        ? top
        : top.mapInputs(
            input -> scan.cut(scan.rows().limit(top.end()), List.of("limit " + top.end())));
  }

  private static Plan firstInOrder(TopNNode top, ScanNode scan) {
    List<ColumnOrder> order = new ArrayList<>();
    List<String> text = new ArrayList<>();
    for (SortKey key : top.order()) {
      Field field = scan.field(key.column());
      if (!FilterDerivation.isComparable(field)) {
        return top;
      }
      order.add(new ColumnOrder(field.id(), key.descending(), key.nullsFirst()));
      text.add(
          field.name()
              + (key.descending() ? " DESC" : " ASC")
              + (key.nullsFirst() ? " NULLS FIRST" : " NULLS LAST"));
    }
    return scan.isLimited() || top.end() > Integer.MAX_VALUE
        ? top
        : top.mapInputs(
            input ->
                scan.cut(
                    scan.rows().top(order, top.end()),
                    List.of("top " + top.end() + " by " + text)));
  }
}
