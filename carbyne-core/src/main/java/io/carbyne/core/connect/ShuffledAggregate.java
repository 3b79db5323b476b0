package io.carbyne.core.connect;

import io.carbyne.core.connect.task.Piece;
import io.carbyne.core.connect.task.Scratch;
import io.carbyne.core.connect.task.TaskMemory;
import io.carbyne.core.exec.BucketMerger;
import io.carbyne.core.exec.HashPartitioner;
import io.carbyne.core.expr.Aggregation;
import io.carbyne.core.expr.Expr;
import io.carbyne.core.plan.AggregateNode;
import io.carbyne.core.plan.LeafNode;
import io.carbyne.core.plan.PartialMerge;
import io.carbyne.core.plan.PartialScanNode;
import io.carbyne.core.plan.Plan;
import io.carbyne.core.plan.ProjectNode;
import io.carbyne.core.plan.TopNNode;
import io.carbyne.format.vector.Batch;
import io.carbyne.format.vector.BatchReader;
import java.io.Serializable;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Optional;

/**
 * A complete aggregate of many groups, and the steps after it, as two stages of an engine's tasks.
 * Each task of the first stage {@linkplain #partition cuts} one split's partial results into
 * buckets. The engine shuffles these as opaque pieces, and each task of the second stage
 * {@linkplain #merge merges} some whole buckets. No row is built for the engine until the result.
 */
public final class ShuffledAggregate implements Serializable {
  private static final long serialVersionUID = 1;

  /** A bucket of this size has a hash table that stays in the processor's cache. */
  private static final long BUCKET_BYTES = 512 << 10;

  /** With more buckets, a task's pieces become too small to be worth sending as columns. */
  private static final int MAX_BUCKETS = 1024;

  private static final int MIN_BUCKETS_PER_TASK = 4;
  private static final long TASK_BYTES = 128 << 20;

  private final List<Expr> shuffled;
  private final Aggregation merge;
  private final List<Stage> lastStages;
  private final int buckets;
  private final int mergeTasks;

  private ShuffledAggregate(
      Aggregation aggregation, List<Stage> lastStages, long bytes, int parallelism) {
    this.shuffled = aggregation.inputs();
    this.merge = aggregation.merging();
    this.lastStages = lastStages;
    this.buckets =
        (int)
            Math.min(
                MAX_BUCKETS,
                Math.max((long) MIN_BUCKETS_PER_TASK * parallelism, bytes / BUCKET_BYTES));
    this.mergeTasks = (int) Math.min(buckets, parallelism * (1 + bytes / TASK_BYTES / parallelism));
  }

  /**
   * Plans an aggregate that merges the results of a {@link PartialScanNode}, with any filters,
   * projections and top-N above it. Each task applies a top-N to its own groups only, so the engine
   * must apply it again.
   *
   * @return empty for any other plan, and where a task might have to give up
   */
  static Optional<ShuffledAggregate> of(Plan plan, int parallelism) {
    Deque<Stage> stages = new ArrayDeque<>();
    Plan node = plan;
    int topNs = 0;
    for (Optional<Stage> stage = Stage.inTask(node);
        stage.isPresent();
        stage = Stage.inTask(node)) {
      stages.push(stage.get());
      topNs += node instanceof TopNNode ? 1 : 0;
      node = node.inputs().get(0);
    }
    // Only the last top-N can be applied again, so only that one may see a share of the groups.
    if (topNs > 1 || !(node instanceof AggregateNode aggregate)) {
      return Optional.empty();
    }
    Aggregation aggregation = aggregate.aggregation();
    for (node = aggregate.input(); node instanceof ProjectNode project; node = project.input()) {
      aggregation = aggregation.map(project::inline);
    }
    if (!(node instanceof PartialScanNode scan)
        || !new PartialMerge(scan).isFinishedBy(aggregation)) {
      return Optional.empty();
    }
    LeafNode.Estimate size = scan.estimate();
    long bytes = (long) (size.rows() * size.bytesPerRow());
    return bytes > MAX_BUCKETS * TASK_BYTES
        ? Optional.empty()
        : Optional.of(new ShuffledAggregate(aggregation, List.copyOf(stages), bytes, parallelism));
  }

  /** How many tasks should share the buckets. */
  public int mergeTaskCount() {
    return mergeTasks;
  }

  /** Opens a split of the plan's leaf for {@link #partition}. */
  public SplitReader open(Split split) {
    return split.openForShuffle(shuffled);
  }

  /** The first stage. The caller closes the reader. */
  public Iterator<Piece> partition(BatchReader partials) {
    Deque<Piece> ready = new ArrayDeque<>();
    HashPartitioner partitioner =
        new HashPartitioner(merge.partials(), merge.keys().size(), buckets, 0, ready::add);
    return new Iterator<>() {
      private boolean ended;

      @Override
      public boolean hasNext() {
        while (ready.isEmpty() && !ended) {
          Batch batch = partials.next();
          ended = batch == null;
          if (batch == null) {
            partitioner.finish();
          } else {
            partitioner.add(batch);
          }
        }
        return !ready.isEmpty();
      }

      @Override
      public Piece next() {
        if (!hasNext()) {
          throw new NoSuchElementException();
        }
        return ready.remove();
      }
    };
  }

  /** The second stage. It takes all the pieces of some buckets, in the order of their buckets. */
  public BatchReader merge(Iterator<Piece> pieces, TaskMemory memory, Scratch scratch) {
    return new StagedReader(new BucketMerger(merge, pieces, memory, scratch), lastStages);
  }
}
