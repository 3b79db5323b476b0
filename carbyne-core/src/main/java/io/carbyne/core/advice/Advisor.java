package io.carbyne.core.advice;

import io.carbyne.core.meta.DataMap;
import io.carbyne.core.plan.Advice;
import io.carbyne.core.plan.LeafNode;
import io.carbyne.core.plan.PartialScanNode;
import io.carbyne.core.plan.ValuesNode;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Weighs an order, an index and a pre-aggregate for one leaf of a query's plan. */
public final class Advisor {
  /** Estimates from a sample are too rough to act on a smaller gain. */
  static final int MIN_GAIN = 2;

  /** A scan reads so few rows, under two pages, in less time than an engine needs to plan it. */
  private static final long NEGLIGIBLE_ROWS = 50_000;

  private final LeafNode leaf;
  private final ScanProfile scan;

  public Advisor(LeafNode leaf) {
    this.leaf = leaf;
    this.scan = new ScanProfile(leaf.scan());
  }

  /** Alternatives, the best first. The engine truncates timestamps in the given zone. */
  public List<Advice> advise(ZoneId zone) {
    if (isFromStatistics() || rowsRead() <= NEGLIGIBLE_ROWS) {
      return List.of();
    }
    List<Advice> advice = new ArrayList<>();
    if (leaf instanceof PartialScanNode aggregate) {
      new ViewAdvisor(scan, aggregate, zone).advise().ifPresent(advice::add);
      if (aggregate.usesPreAggregate()) {
        return advice;
      }
    }
    Optional<Advice> index = new IndexAdvisor(scan).advise();
    index.ifPresent(advice::add);
    // An index harms no other query, whereas giving up the table's order may.
    boolean keepsOrder =
        index.isPresent() && !OrderAdvisor.orderOf(scan.snapshot.definition()).isEmpty();
    new OrderAdvisor(scan)
        .advise()
        .filter(order -> !(keepsOrder && order.change() instanceof Advice.NewOrder))
        .ifPresent(advice::add);
    advice.sort(Comparator.comparingLong(Advisor::cost));
    return advice;
  }

  private static long cost(Advice advice) {
    boolean fetches =
        advice.change() instanceof Advice.NewIndex
            || (advice.change() instanceof Advice.Refresh refresh && refresh.dataMap().isIndex());
    return advice.rowsAfter() * (fetches ? IndexAdvisor.ROWS_PER_FETCH : 1);
  }

  private boolean isFromStatistics() {
    return leaf instanceof ValuesNode values && !values.measures().isEmpty();
  }

  /** How many rows the leaf looks at now, a pre-aggregate's own among them. */
  public long rowsRead() {
    if (leaf instanceof PartialScanNode aggregate && aggregate.usesPreAggregate()) {
      return aggregate.rowsToRead();
    }
    return isFromStatistics() ? 0 : scan.rowsRead;
  }

  /** Says why there is no advice. */
  public String whyNothingHelps() {
    if (isFromStatistics()) {
      return "the table's statistics answer the query";
    } else if (leaf instanceof PartialScanNode aggregate && aggregate.usesPreAggregate()) {
      return "a view already answers the query";
    } else if (scan.rowsRead <= NEGLIGIBLE_ROWS) {
      return "the query already reads few rows";
    }
    String rows =
        scan.conditions.isEmpty()
            ? "no filter that an order or an index could serve reaches the scan"
            : "about %s of the rows that are read pass the filter, and no order or index would skip enough of the rest"
                .formatted(ScanProfile.percent(Math.min(1, scan.matchingRows / scan.rowsRead)));
    return leaf instanceof PartialScanNode
        ? rows + ". No view was found that has far fewer rows"
        : rows;
  }

  /**
   * Whether a pre-aggregate, as an engine has defined it from the advice, would answer the leaf.
   */
  public boolean isAnsweredBy(DataMap view) {
    return leaf instanceof PartialScanNode aggregate
        && ViewAdvisor.matchOf(aggregate).isAnsweredBy(view);
  }
}
