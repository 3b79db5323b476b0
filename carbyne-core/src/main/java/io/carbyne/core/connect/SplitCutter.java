package io.carbyne.core.connect;

import io.carbyne.core.aggregate.AggregateSplit;
import io.carbyne.core.expr.Expr;
import io.carbyne.core.plan.AggregateNode;
import io.carbyne.core.plan.EngineNode;
import io.carbyne.core.plan.ExpandNode;
import io.carbyne.core.plan.FilterNode;
import io.carbyne.core.plan.InputNode;
import io.carbyne.core.plan.JoinNode;
import io.carbyne.core.plan.LeafNode;
import io.carbyne.core.plan.PartialScanNode;
import io.carbyne.core.plan.Plan;
import io.carbyne.core.plan.ProjectNode;
import io.carbyne.core.plan.ScanNode;
import io.carbyne.core.plan.TopNNode;
import io.carbyne.core.plan.UnionNode;
import io.carbyne.core.plan.ValuesNode;
import io.carbyne.core.preaggregate.AggregateScan;
import io.carbyne.core.scan.TableScan;
import java.util.List;

/** Cuts a rewritten plan into the work of tasks. */
record SplitCutter(int parallelism) implements Plan.Visitor<List<SplitWork>> {
  static List<SplitWork> cut(Plan plan, int parallelism) {
    return plan.accept(new SplitCutter(parallelism));
  }

  /** The work of one task that reads only some of a leaf's rows, and uses no pre-aggregate. */
  static List<SplitWork> cutPart(LeafNode leaf, TableScan rows) {
    return leaf instanceof PartialScanNode node
        ? node.partials().splitsOf(rows, 1).stream()
            .<SplitWork>map(SplitWork.Partials::new)
            .toList()
        : rows.splits(leaf.scan().projection(), 1).stream()
            .<SplitWork>map(SplitWork.Rows::new)
            .toList();
  }

  /**
   * Checks a pre-aggregate's files first, because one task cannot fall back to the table's rows
   * once other tasks have used the pre-aggregate.
   */
  private List<AggregateSplit> partials(PartialScanNode node) {
    return node.partials().orFromRows(AggregateScan::checkFiles).splits(parallelism);
  }

  private static IllegalArgumentException staysWithEngine(Plan node) {
    return new IllegalArgumentException("No split runs a " + node.getClass().getSimpleName());
  }

  @Override
  public List<SplitWork> scan(ScanNode node) {
    return node.rows().splits(node.projection(), parallelism).stream()
        .<SplitWork>map(SplitWork.Rows::new)
        .toList();
  }

  @Override
  public List<SplitWork> partialScan(PartialScanNode node) {
    return partials(node).stream().<SplitWork>map(SplitWork.Partials::new).toList();
  }

  @Override
  public List<SplitWork> values(ValuesNode node) {
    if (node.measures().isEmpty()) {
      return scan(node.scan());
    } else if (node.rows().rowCount() == 0) {
      return List.of();
    }
    List<Expr> values =
        node.rows().columns().stream()
            .<Expr>map(column -> new Expr.Constant(column.value(0), column.type()))
            .toList();
    return List.of(new SplitWork.Row(values, node.output()));
  }

  @Override
  public List<SplitWork> filter(FilterNode node) {
    throw staysWithEngine(node);
  }

  @Override
  public List<SplitWork> project(ProjectNode node) {
    throw staysWithEngine(node);
  }

  @Override
  public List<SplitWork> aggregate(AggregateNode node) {
    if (node.mode() != AggregateNode.Mode.FINAL
        || !(node.input() instanceof PartialScanNode input)) {
      throw staysWithEngine(node);
    }
    return List.of(
        new SplitWork.Aggregate(
            input.scan().target().table().storage(),
            partials(input),
            input.partials().aggregation(),
            node.output()));
  }

  @Override
  public List<SplitWork> join(JoinNode node) {
    throw staysWithEngine(node);
  }

  @Override
  public List<SplitWork> topN(TopNNode node) {
    throw staysWithEngine(node);
  }

  @Override
  public List<SplitWork> engine(EngineNode node) {
    throw staysWithEngine(node);
  }

  @Override
  public List<SplitWork> union(UnionNode node) {
    throw staysWithEngine(node);
  }

  @Override
  public List<SplitWork> expand(ExpandNode node) {
    throw staysWithEngine(node);
  }

  @Override
  public List<SplitWork> input(InputNode node) {
    throw staysWithEngine(node);
  }
}
