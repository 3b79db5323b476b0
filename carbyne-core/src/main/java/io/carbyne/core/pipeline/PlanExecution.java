package io.carbyne.core.pipeline;

import io.carbyne.core.connect.task.Cluster;
import io.carbyne.core.connect.task.Partitions;
import io.carbyne.core.connect.task.Piece;
import io.carbyne.core.connect.task.Stage;
import io.carbyne.core.exec.AggregateOperator;
import io.carbyne.core.exec.BatchCodec;
import io.carbyne.core.exec.BucketMerger;
import io.carbyne.core.exec.EncodedRows;
import io.carbyne.core.exec.ExpandOperator;
import io.carbyne.core.exec.LimitOperator;
import io.carbyne.core.exec.MapOperator;
import io.carbyne.core.exec.PartialAggregateOperator;
import io.carbyne.core.exec.RowBuffer;
import io.carbyne.core.exec.Slices;
import io.carbyne.core.exec.SortOperator;
import io.carbyne.core.expr.Aggregation;
import io.carbyne.core.expr.Digits;
import io.carbyne.core.expr.Expr;
import io.carbyne.core.expr.Logic;
import io.carbyne.core.expr.SortKey;
import io.carbyne.core.plan.AggregateNode;
import io.carbyne.core.plan.EngineNode;
import io.carbyne.core.plan.ExpandNode;
import io.carbyne.core.plan.FilterNode;
import io.carbyne.core.plan.InputNode;
import io.carbyne.core.plan.JoinNode;
import io.carbyne.core.plan.LeafNode;
import io.carbyne.core.plan.PartialScanNode;
import io.carbyne.core.plan.Plan;
import io.carbyne.core.plan.PlanOutput;
import io.carbyne.core.plan.ProjectNode;
import io.carbyne.core.plan.ScanNode;
import io.carbyne.core.plan.TopNNode;
import io.carbyne.core.plan.UnionNode;
import io.carbyne.core.plan.ValuesNode;
import io.carbyne.format.type.Type;
import io.carbyne.format.vector.Batch;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Runs one plan. Visiting a node runs whatever must end before its rows can flow, such as the build
 * side of a join, and so each choice can use the sizes that the earlier steps really had.
 */
public final class PlanExecution implements Plan.Visitor<Flow> {
  /** The coordinator merges this many partial results sooner than a shuffle would. */
  private static final double FEW_PARTIALS = 200_000;

  /** The most that the coordinator merges, sorts or returns. */
  private static final long MAX_COLLECTED_BYTES = 32 << 20;

  /** A side of this size will be broadcast under usual settings, however large the other is. */
  private static final long SMALL_SIDE_BYTES = 32 << 20;

  private final Cluster cluster;
  private final Estimates estimates = new Estimates();
  private final JoinExecution joins;
  private final IdentityHashMap<Plan, Flow> flows = new IdentityHashMap<>();
  private final IdentityHashMap<Plan, Integer> readers = new IdentityHashMap<>();

  private final IdentityHashMap<Plan, Plan> narrowed = new IdentityHashMap<>();

  private PlanExecution(Plan plan, Cluster cluster) {
    this.cluster = cluster;
    this.joins = new JoinExecution(this, cluster, estimates);
    countReaders(plan);
  }

  /** Whether each of a plan's shuffles and top-Ns is likely within what pipelines are made for. */
  public static boolean suits(Plan plan) {
    return suits(plan, new Estimates());
  }

  private static boolean suits(Plan node, Estimates estimates) {
    boolean fits = true;
    if (node instanceof JoinNode join) {
      double left = estimates.of(join.left()).bytes();
      double right = estimates.of(join.right()).bytes();
      fits =
          left + right <= ShuffleSize.MAX_BYTES
              || (right <= SMALL_SIDE_BYTES && !join.kind().keepsUnmatchedRight())
              || (left <= SMALL_SIDE_BYTES && join.kind() == JoinNode.Kind.INNER);
    } else if (node instanceof AggregateNode) {
      fits = estimates.of(node).bytes() <= ShuffleSize.MAX_BYTES;
    } else if (node instanceof TopNNode) {
      fits = estimates.of(node).bytes() <= MAX_COLLECTED_BYTES;
    }
    return fits && node.inputs().stream().allMatch(input -> suits(input, estimates));
  }

  /** Runs all but the plan's last stage, which may have to be a single task. */
  public static PlanOutput run(Plan plan, Cluster cluster, boolean inOneTask) {
    PlanExecution execution = new PlanExecution(plan, cluster);
    Flow flow = execution.run(plan);
    return new PlanOutput() {
      @Override
      public Optional<Batch> readIfLittle() {
        List<Type> types = RowBuffer.typesOf(plan.output());
        return flow.isLittle()
            ? execution
                .collectFew(flow)
                .map(rows -> RowBuffer.readAll(rows.open(types), types, Long.MAX_VALUE))
            : Optional.empty();
      }

      @Override
      public Plan asRun() {
        return plan.transformUp(execution::narrowest);
      }

      @Override
      public Partitions inTasks() {
        return (inOneTask
                ? execution.gather(flow, plan.output(), execution.estimates.of(plan))
                : flow)
            .map((rows, task) -> rows.map(Digits::inLayout))
            .inTasks(cluster);
      }
    };
  }

  /** Notes that a leaf will be read in the place of another. */
  void replace(LeafNode leaf, LeafNode narrower) {
    narrowed.put(leaf, narrower);
  }

  private Plan narrowest(Plan node) {
    return narrowed.containsKey(node) ? narrowest(narrowed.get(node)) : node;
  }

  private void countReaders(Plan node) {
    if (readers.merge(node, 1, Integer::sum) == 1) {
      node.inputs().forEach(this::countReaders);
    }
  }

  /** Whether a node has run already, or has several readers. */
  boolean isSettled(Plan node) {
    return flows.containsKey(node) || readers.getOrDefault(node, 0) > 1;
  }

  Flow run(Plan node) {
    Flow flow = flows.get(node);
    if (flow == null) {
      flow = node.accept(this);
      flows.put(node, flow);
    }
    return flow;
  }

  /**
   * Brings a node's rows to the coordinator if they are few, and keeps them for its other readers.
   */
  Optional<EncodedRows> collect(Plan node, long maxBytes) {
    Optional<EncodedRows> found = run(node).collect(cluster, maxBytes);
    found.ifPresent(
        rows -> {
          flows.put(node, held(rows, node.output()));
          estimates.learn(node, estimates.of(node).withRows((double) rows.rowCount()));
        });
    return found;
  }

  private Optional<EncodedRows> collectFew(Flow flow) {
    return flow.collect(cluster, fewBytes());
  }

  private long fewBytes() {
    return Math.min(MAX_COLLECTED_BYTES, cluster.tasks().resultLimit().bytes());
  }

  /** Tasks that bring back too much must run again, so there should be room to spare. */
  private boolean isFew(Estimate size) {
    return 2 * size.bytes() <= fewBytes();
  }

  Flow held(EncodedRows rows, List<Expr.Column> columns) {
    return Flow.of(
        new Origin.Held(rows, RowBuffer.typesOf(columns), cluster.tasks().parallelism()));
  }

  private Flow held(Batch rows, List<Expr.Column> columns) {
    return held(EncodedRows.of(new Slices(rows)), columns);
  }

  /** The same rows in one partition. They keep their order if they had one partition already. */
  private Flow gather(Flow flow, List<Expr.Column> columns, Estimate size) {
    List<Type> types = RowBuffer.typesOf(columns);
    Optional<EncodedRows> few = isFew(size) ? collectFew(flow) : Optional.empty();
    if (few.isPresent()) {
      return Flow.of(new Origin.Held(few.get(), types, 1));
    }
    Partitions partitions = flow.inTasks(cluster);
    return Flow.of(
        partitions.count() == 1
            ? partitions
            : ShuffleSize.SINGLE
                .shuffle(partitions, types, List.of())
                .read((pieces, task) -> new BatchCodec(types).decodePieces(pieces)));
  }

  @Override
  public Flow scan(ScanNode node) {
    return Scans.of(node);
  }

  @Override
  public Flow partialScan(PartialScanNode node) {
    return Scans.of(node);
  }

  @Override
  public Flow values(ValuesNode node) {
    return held(node.rows(), node.output());
  }

  @Override
  public Flow input(InputNode node) {
    Cluster.Input input = cluster.input(node.number());
    return input instanceof Cluster.Input.Known known
        ? held(known.rows(), node.output())
        : Flow.of(((Cluster.Input.InTasks) input).rows());
  }

  @Override
  public Flow filter(FilterNode node) {
    List<Expr.Column> columns = node.input().output();
    Expr condition = Logic.and(node.conditions());
    Flow input = run(node.input());
    return input
        .map((rows, task) -> MapOperator.filter(rows, columns, condition))
        .bucketedBy(input.bucketKeys());
  }

  @Override
  public Flow project(ProjectNode node) {
    List<Expr.Column> columns = node.input().output();
    List<Expr> values = node.values();
    Stage stage = (rows, task) -> MapOperator.project(rows, columns, values);
    Flow input = run(node.input());
    Flow output = input;
    if (!values.equals(columns)) {
      output =
          values.stream().allMatch(Expr.Column.class::isInstance)
              ? input.mapAtNoCost(stage)
              : input.map(stage);
    }
    return output.bucketedBy(
        input.bucketKeys().stream()
            .filter(values::containsAll)
            .map(
                key ->
                    key.stream().map(column -> node.output().get(values.indexOf(column))).toList())
            .toList());
  }

  @Override
  public Flow union(UnionNode node) {
    return Flow.union(node.inputs().stream().map(this::run).toList());
  }

  @Override
  public Flow expand(ExpandNode node) {
    List<Expr.Column> columns = node.input().output();
    List<List<Expr>> sets = node.sets();
    Stage stage = (rows, task) -> new ExpandOperator(rows, columns, sets);
    return run(node.input()).map(tasks -> stage, sets.size());
  }

  @Override
  public Flow join(JoinNode node) {
    return joins.run(node);
  }

  @Override
  public Flow aggregate(AggregateNode node) {
    List<Expr.Column> columns = node.input().output();
    Aggregation aggregation = node.aggregation();
    Stage stage =
        isGroupedBy(node.input(), aggregation.keys())
            ? (rows, task) -> PartialAggregateOperator.passing(rows, columns, aggregation)
            : (rows, task) ->
                new PartialAggregateOperator(rows, columns, aggregation, task.newMemory());
    Flow partials = run(node.input()).map(stage);
    return node.mode() == AggregateNode.Mode.PARTIAL
        ? partials
        : merge(node, partials.cut(cluster));
  }

  /** Whether a scan has grouped a node's rows by just these keys. */
  private static boolean isGroupedBy(Plan node, List<Expr> keys) {
    if (node instanceof ProjectNode project) {
      return isGroupedBy(project.input(), keys.stream().map(project::inline).toList());
    }
    return node instanceof PartialScanNode scan
        && !scan.usesPreAggregate()
        && keys.containsAll(scan.output().subList(0, scan.partials().aggregation().keys().size()));
  }

  private Flow merge(AggregateNode node, Flow partials) {
    Aggregation aggregation = node.aggregation();
    Aggregation merge = aggregation.merging();
    EncodedRows ofNoRows = EncodedRows.of(new Slices(AggregateOperator.ofNoRows(aggregation)));
    Estimate groups = estimates.of(node);
    int parallelism = cluster.tasks().parallelism();
    double count =
        Math.min(estimates.of(node.input()).rows(), groups.rows() * partials.taskCount(cluster));
    Optional<EncodedRows> few =
        (count <= FEW_PARTIALS && isFew(groups.withRows(count))) || partials.isLittle()
            ? collectFew(partials)
            : Optional.empty();
    if (few.isPresent()) {
      Iterator<Piece> pieces = EncodedRows.concat(List.of(ofNoRows, few.get())).asBucket();
      EncodedRows merged = EncodedRows.of(new BucketMerger(merge, pieces, cluster.coordinator()));
      estimates.learn(node, groups.withRows((double) merged.rowCount()));
      return held(merged, node.output());
    }
    Flow all =
        ofNoRows.rowCount() == 0
            ? partials
            : Flow.union(List.of(held(ofNoRows, node.output()), partials));
    List<Integer> keys = IntStream.range(0, merge.keys().size()).boxed().toList();
    return Flow.of(
        ShuffleSize.of(groups.withRows(count).bytes(), groups, parallelism)
            .shuffle(all.inTasks(cluster), RowBuffer.typesOf(node.output()), keys)
            .read((pieces, task) -> new BucketMerger(merge, pieces, task)));
  }

  /** Each task finds its own first rows, and one more finds the first of those. */
  @Override
  public Flow topN(TopNNode node) {
    Flow firsts = run(node.input()).map(top(node, 0)).cut(cluster);
    Estimate each = estimates.of(node);
    Estimate all = each.withRows(each.rows() * firsts.taskCount(cluster));
    return gather(firsts, node.output(), all).map(top(node, node.offset()));
  }

  private static Stage top(TopNNode node, long offset) {
    List<Expr.Column> columns = node.output();
    List<SortKey> order = List.copyOf(node.order());
    long end = node.end();
    return (rows, task) ->
        new LimitOperator(
            order.isEmpty() ? rows : new SortOperator(rows, columns, order, end, Long.MAX_VALUE),
            offset,
            end);
  }

  @Override
  public Flow engine(EngineNode node) {
    throw new IllegalArgumentException(
        "A plan that is run has inputs in place of the engine's nodes");
  }
}
