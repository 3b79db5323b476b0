package io.carbyne.trino;

import io.carbyne.core.connect.Planner;
import io.carbyne.core.connect.Split;
import io.carbyne.core.connect.task.Tasks;
import io.carbyne.core.expr.Expr;
import io.carbyne.core.plan.LeafNode;
import io.carbyne.core.plan.PartialScanNode;
import io.carbyne.core.plan.Plan;
import io.carbyne.core.plan.ScanNode;
import io.carbyne.core.plan.TopNNode;
import io.trino.spi.connector.ColumnHandle;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The part of a query that has been pushed into one of Trino's table scans.
 *
 * @param root a scan, a top-N over a scan, or an aggregate that the core has rewritten
 * @param columns what Trino reads from the root's output
 * @param groupKeys for each key that an aggregate gives, the column that it is grouped by
 */
record ScanPlan(
    TableVersion source,
    Plan root,
    Set<TrinoColumn> columns,
    Map<TrinoColumn, TrinoColumn> groupKeys) {
  /** Trino runs every join itself, so planning needs no tasks. */
  static final Planner PLANNER = new Planner(Tasks.IN_THREAD);

  static ScanPlan of(TableVersion source) {
    return new ScanPlan(source, source.scan(), Set.of(), Map.of())
        .withColumns(Set.copyOf(source.columns()));
  }

  /** The rows that pass the filters, beneath any limit or aggregate. */
  ScanNode scan() {
    return root.leaves().getFirst().scan();
  }

  /** Whether the plan gives all the rows of its scan, with no limit and no aggregate. */
  boolean isPlainScan() {
    return root instanceof ScanNode;
  }

  boolean isAggregated() {
    return !isPlainScan() && !(root instanceof TopNNode);
  }

  ScanPlan withRoot(Plan newRoot) {
    return new ScanPlan(source, newRoot, columns, groupKeys);
  }

  ScanPlan withColumns(Set<TrinoColumn> wanted) {
    List<Expr> values = wanted.stream().map(TrinoColumn::expr).toList();
    Plan pruned =
        root.transformUp(
            node -> node instanceof ScanNode scan ? scan.selectInputsOf(values) : node);
    return new ScanPlan(source, pruned, wanted, groupKeys);
  }

  /** The column of the scan's rows whose values an output column has. A measure has none. */
  Optional<TrinoColumn> inputOf(ColumnHandle column) {
    return isAggregated()
        ? Optional.ofNullable(groupKeys.get((TrinoColumn) column))
        : Optional.of((TrinoColumn) column);
  }

  /**
   * Whether the keys that a join finds for an output column should narrow the scan. They would
   * change which rows a limit keeps, and they might rule out the pre-aggregate that was chosen.
   */
  boolean takesJoinKeysOn(ColumnHandle column) {
    boolean preAggregated =
        root.leaves().getFirst() instanceof PartialScanNode partials && partials.usesPreAggregate();
    return !(root instanceof TopNNode)
        && !preAggregated
        && inputOf(column).filter(input -> input.unwidened() instanceof Expr.Column).isPresent();
  }

  /** Trino applies the conditions of its joins again, and sorts and cuts a top-N's rows itself. */
  List<Split> splits(List<Expr> ofJoins, int workers) {
    source.snapshot().definition().requireRows(source.name().toString());
    Plan narrowed =
        root instanceof TopNNode
            ? PLANNER.optimize(root).leaves().getFirst()
            : root.transformUp(
                node -> node instanceof LeafNode leaf ? PLANNER.narrow(leaf, ofJoins) : node);
    return PLANNER.splits(narrowed, (isAggregated() ? 1 : workers) * coresPerWorker());
  }

  /** Trino does not say, so a worker is taken to be like the coordinator. */
  static int coresPerWorker() {
    return Runtime.getRuntime().availableProcessors();
  }

  /** Trino writes out the plan of every query, so this reads nothing that planning has not read. */
  @Override
  public String toString() {
    if (root instanceof TopNNode top) {
      return scan() + (top.order().isEmpty() ? ", limit " : ", top ") + top.limit();
    }
    return isAggregated() ? root.leaves().getFirst().describe() : scan().toString();
  }
}
