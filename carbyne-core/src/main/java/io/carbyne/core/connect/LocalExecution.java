package io.carbyne.core.connect;

import io.carbyne.core.aggregate.AggregateSplit;
import io.carbyne.core.aggregate.PartialResults;
import io.carbyne.core.connect.task.Tasks;
import io.carbyne.core.exec.AggregateOperator;
import io.carbyne.core.exec.GiveUpException;
import io.carbyne.core.exec.Operator;
import io.carbyne.core.exec.RowBuffer;
import io.carbyne.core.plan.AggregateNode;
import io.carbyne.core.plan.EngineNode;
import io.carbyne.core.plan.FilterNode;
import io.carbyne.core.plan.JoinNode;
import io.carbyne.core.plan.PartialScanNode;
import io.carbyne.core.plan.Plan;
import io.carbyne.core.plan.ProjectNode;
import io.carbyne.core.plan.ScanNode;
import io.carbyne.core.plan.TopNNode;
import io.carbyne.core.plan.ValuesNode;
import io.carbyne.core.preaggregate.AggregateScan;
import io.carbyne.format.file.ScanMetrics;
import java.util.List;

/**
 * Runs a plan in the calling thread. Visiting a node makes its operator, which feeds {@code next},
 * and then runs the node's input into that operator.
 */
record LocalExecution(Operator next, Tasks tasks, Planner.Limits limits, ScanMetrics metrics)
    implements Plan.Visitor<Operator> {
  static Planner.Result run(Plan plan, Tasks tasks, Planner.Limits limits) {
    ScanMetrics metrics = new ScanMetrics();
    RowBuffer result = new RowBuffer(plan.output(), limits.resultBytes());
    plan.accept(new LocalExecution(result, tasks, limits, metrics)).finish();
    return new Planner.Result(result.rows(), ReadMetrics.of(metrics));
  }

  /**
   * Returns the first operator of the pipeline, which has had all its input and is yet to be
   * finished.
   */
  private Operator feed(Plan input, Operator operator) {
    return input.accept(new LocalExecution(operator, tasks, limits, metrics));
  }

  private List<PartialResults> gather(AggregateScan scan) {
    boolean little = scan.isLittle();
    List<AggregateSplit> splits = scan.splits(little ? 1 : tasks.parallelism());
    Tasks runner = little ? Tasks.IN_THREAD : tasks;
    long allowance = runner.resultLimit().shareOf(splits.size());
    long heap = limits.taskHeapBytes();
    return runner.map(
        splits, split -> PartialResults.of(split, allowance, heap, /* fewOnly= */ true));
  }

  @Override
  public Operator scan(ScanNode node) {
    node.rows().read(node.projection()).forEach(next::add);
    return next;
  }

  @Override
  public Operator partialScan(PartialScanNode node) {
    List<PartialResults> parts = node.partials().orFromRows(this::gather);
    if (!parts.stream().allMatch(PartialResults::complete)) {
      throw new GiveUpException("the partial results are too many");
    }
    for (PartialResults part : parts) {
      metrics.add(part.metrics());
      part.unpack(node.partials().aggregation().partials(), next::add);
    }
    return next;
  }

  @Override
  public Operator values(ValuesNode node) {
    if (node.rows().rowCount() > 0) {
      next.add(node.rows());
    }
    return next;
  }

  @Override
  public Operator filter(FilterNode node) {
    return feed(node.input(), Stage.of(node).open(next));
  }

  @Override
  public Operator project(ProjectNode node) {
    return feed(node.input(), Stage.of(node).open(next));
  }

  @Override
  public Operator aggregate(AggregateNode node) {
    if (node.mode() == AggregateNode.Mode.FINAL && node.input() instanceof PartialScanNode input) {
      return feed(input, AggregateOperator.merging(input.partials().aggregation(), next));
    }
    return feed(
        node.input(), new AggregateOperator(node.aggregation(), node.input().output(), next));
  }

  @Override
  public Operator join(JoinNode node) {
    throw new GiveUpException("only the engine runs this node");
  }

  @Override
  public Operator topN(TopNNode node) {
    return feed(node.input(), Stage.of(node, limits.resultBytes()).open(next));
  }

  @Override
  public Operator engine(EngineNode node) {
    throw new GiveUpException("only the engine runs this node");
  }
}
