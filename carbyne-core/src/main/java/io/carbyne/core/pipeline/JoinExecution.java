package io.carbyne.core.pipeline;

import io.carbyne.core.connect.task.Cluster;
import io.carbyne.core.connect.task.Partitions;
import io.carbyne.core.connect.task.Shuffle;
import io.carbyne.core.connect.task.Stage;
import io.carbyne.core.connect.task.Task;
import io.carbyne.core.connect.task.Tasks;
import io.carbyne.core.exec.BucketJoiner;
import io.carbyne.core.exec.EncodedRows;
import io.carbyne.core.exec.HashJoin;
import io.carbyne.core.exec.HashJoinOperator;
import io.carbyne.core.exec.JoinTable;
import io.carbyne.core.expr.Digits;
import io.carbyne.core.expr.Expr;
import io.carbyne.core.join.CollectedKeys;
import io.carbyne.core.join.JoinInput;
import io.carbyne.core.plan.JoinNode;
import io.carbyne.core.plan.Plan;
import io.carbyne.core.plan.ProjectNode;
import io.carbyne.core.plan.ScanNode;
import io.carbyne.format.vector.Batch;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Runs the joins of one plan. It first runs the side that seems smaller. If that turns out small,
 * its keys narrow the other side's scans and every task probes it, with no shuffle. Otherwise both
 * sides are shuffled, unless they are stored in like buckets.
 */
final class JoinExecution {
  /**
   * Collecting stops at the limit, so trying costs little, and estimates are often far too high.
   */
  private static final int OVERESTIMATE = 16;

  /** A table, with its slots, takes up to this many times the bytes of its rows. */
  private static final int TABLE_FACTOR = 3;

  private final PlanExecution execution;
  private final Cluster cluster;
  private final Estimates estimates;

  /** What is left of the heap that all the plan's broadcast tables may take. */
  private long room;

  JoinExecution(PlanExecution execution, Cluster cluster, Estimates estimates) {
    this.execution = execution;
    this.cluster = cluster;
    this.estimates = estimates;
    this.room = cluster.heapForBroadcasts();
  }

  Flow run(JoinNode node) {
    Estimate left = estimates.of(node.left());
    Estimate right = estimates.of(node.right());
    boolean buildsLeft =
        node.keys().isEmpty() ? left.rows() < right.rows() : left.bytes() < right.bytes();
    HashJoin join = buildsLeft ? buildingRight(node).swapped() : buildingRight(node);
    Plan build = buildsLeft ? node.left() : node.right();
    Plan whole = buildsLeft ? node.right() : node.left();

    Optional<EncodedRows> small = collect(join, build);
    Plan probe =
        small.isPresent()
                && cluster.passesKeys()
                && join.probe().alone().dropsUnmatched()
                && !isWholeTable(build, small.get())
            ? narrow(join, whole, small.get())
            : whole;
    Flow probing = execution.run(probe);
    Flow joined =
        small
            .flatMap(rows -> probeInPlace(join, probing, rows))
            .or(() -> inBuckets(join, probe, build))
            .or(
                () ->
                    small.isEmpty() || isSmallToo(join, probe, build)
                        ? swapSides(join, probe, build)
                        : Optional.empty())
            .orElseGet(() -> shuffle(join, probe, build));
    estimates.learn(whole, estimates.of(probe));
    return joined;
  }

  private static HashJoin buildingRight(JoinNode node) {
    HashJoin.Alone left =
        switch (node.kind()) {
          case INNER, RIGHT_OUTER -> HashJoin.Alone.NONE;
          case LEFT_OUTER, FULL_OUTER, ANTI -> HashJoin.Alone.UNMATCHED;
          case SEMI -> HashJoin.Alone.MATCHED;
          case MARK -> HashJoin.Alone.ALL;
        };
    HashJoin.Alone right =
        node.kind().keepsUnmatchedRight() ? HashJoin.Alone.UNMATCHED : HashJoin.Alone.NONE;
    return new HashJoin(
        side(node.left(), node.keys().stream().map(JoinNode.Key::left), left),
        side(node.right(), node.keys().stream().map(JoinNode.Key::right), right),
        node.kind().givesPairs(),
        node.condition(),
        node.output());
  }

  private static HashJoin.Side side(Plan input, Stream<Expr> keys, HashJoin.Alone alone) {
    List<Expr.Column> columns = input.output();
    return new HashJoin.Side(
        columns, keys.map(key -> columns.indexOf((Expr.Column) key)).toList(), alone);
  }

  private Optional<EncodedRows> collect(HashJoin join, Plan side) {
    // A join with no keys cannot be spread over tasks, so it ignores the wish not to broadcast.
    long wanted = join.build().keys().isEmpty() ? Long.MAX_VALUE : cluster.broadcastLimit();
    long limit = Math.min(wanted, room / TABLE_FACTOR);
    execution.run(side);
    Optional<EncodedRows> rows =
        limit > 0 && estimates.of(side).bytes() / OVERESTIMATE <= limit
            ? execution.collect(side, limit)
            : Optional.empty();
    room -= rows.map(found -> TABLE_FACTOR * found.plainBytes()).orElse(0L);
    return rows;
  }

  private Plan narrow(HashJoin join, Plan probe, EncodedRows rows) {
    Plan narrowed = probe;
    for (int i = 0; i < join.build().keys().size(); i++) {
      int position = join.build().keys().get(i);
      UnaryOperator<Batch> key =
          batch -> Digits.inLayout(new Batch(List.of(batch.column(position)), batch.rowCount()));
      RuntimeKeys keys =
          new RuntimeKeys(
              rows.rowCount(),
              () -> rows.open(join.build().types()).map(key),
              execution,
              cluster.tasks());
      narrowed = keys.narrow(narrowed, join.probe().columns().get(join.probe().keys().get(i)));
    }
    return narrowed;
  }

  /** The keys of a large table with no filter seldom rule anything out, and take long to list. */
  private static boolean isWholeTable(Plan node, EncodedRows rows) {
    return node instanceof ProjectNode project
        ? isWholeTable(project.input(), rows)
        : node instanceof ScanNode scan
            && rows.rowCount() > CollectedKeys.MAX_FOR_INDEX
            && !new JoinInput(scan.target().snapshot(), scan.rows())
                .isFiltered((double) rows.rowCount());
  }

  /**
   * Empty if the join gives both pairs and rows of the build side alone, which no one task knows.
   */
  private Optional<Flow> probeInPlace(HashJoin join, Flow probing, EncodedRows rows) {
    boolean marks = join.build().alone() != HashJoin.Alone.NONE;
    if (marks && join.givesPairs()) {
      return Optional.empty();
    }
    BroadcastTable table = new BroadcastTable(rows);
    Flow joined =
        probing
            .map(
                tasks -> probe(join, table.shareWith(tasks)),
                probing.isLittle() ? table.table(join.build()).longestChain() : 1)
            .bucketedBy(probing.bucketKeys().stream().filter(join.output()::containsAll).toList());
    return marks ? marking(join, probing, table, joined.isLittle()) : Optional.of(joined);
  }

  private static Stage probe(HashJoin join, Tasks.Shared<BroadcastTable> table) {
    return (input, task) ->
        new HashJoinOperator(input, join, table.get().table(join.build()), task);
  }

  /**
   * Each task says which of the table's rows it has matched, and the coordinator picks the result.
   */
  private Optional<Flow> marking(
      HashJoin join, Flow probing, BroadcastTable table, boolean little) {
    Task here = cluster.coordinator();
    JoinTable built = table.table(join.build());
    BitSet matched = new BitSet();
    if (little) {
      matched.or(HashJoinOperator.mark(probing.open(here), join, built, here));
    } else {
      Partitions partitions = probing.inTasks(cluster);
      if (built.size() / Byte.SIZE > cluster.tasks().resultLimit().shareOf(partitions.count())) {
        return Optional.empty();
      }
      Tasks.Shared<BroadcastTable> shared = table.shareWith(cluster.tasks());
      partitions
          .collect(
              (rows, task) ->
                  HashJoinOperator.mark(rows, join, shared.get().table(join.build()), task))
          .forEach(matched::or);
    }
    return Optional.of(
        execution.held(
            EncodedRows.of(HashJoinOperator.ofMarked(matched, join, built, here)), join.output()));
  }

  /** Where only the larger side of an outer join can be broadcast, that pays if it is small too. */
  private boolean isSmallToo(HashJoin join, Plan probe, Plan build) {
    return join.build().keys().isEmpty()
        || execution.run(probe).isLittle()
        || estimates.of(probe).bytes() < 2 * estimates.of(build).bytes();
  }

  /** Empty unless the side that seemed larger can be probed in place. */
  private Optional<Flow> swapSides(HashJoin join, Plan probe, Plan build) {
    return join.probe().alone() != HashJoin.Alone.NONE && join.givesPairs()
        ? Optional.empty()
        : collect(join.swapped(), probe)
            .flatMap(rows -> probeInPlace(join.swapped(), execution.run(build), rows));
  }

  private Optional<Flow> inBuckets(HashJoin join, Plan probe, Plan build) {
    return BucketedJoin.of(
            join, execution.run(probe), execution.run(build), cluster.tasks().parallelism())
        .map(bucketed -> bucketed.run(cluster.tasks()));
  }

  private Flow shuffle(HashJoin planned, Plan probe, Plan build) {
    double probeBytes = estimates.of(probe).bytes();
    double buildBytes = estimates.of(build).bytes();
    ShuffleSize size =
        planned.build().keys().isEmpty()
            ? ShuffleSize.SINGLE
            : ShuffleSize.of(
                probeBytes + buildBytes,
                estimates.of(buildBytes <= probeBytes ? build : probe),
                cluster.tasks().parallelism());
    Shuffle first = shuffle(size, probe, planned.probe());
    Shuffle second = shuffle(size, build, planned.build());
    return Flow.of(
        buildBytes <= probeBytes
            ? join(planned, first, second)
            : join(planned.swapped(), second, first));
  }

  private Shuffle shuffle(ShuffleSize size, Plan input, HashJoin.Side side) {
    return size.shuffle(execution.run(input).inTasks(cluster), side.types(), side.keys());
  }

  private static Partitions join(HashJoin join, Shuffle probe, Shuffle build) {
    return probe.readWith(build, (one, other, task) -> new BucketJoiner(join, one, other, task));
  }
}
