package io.carbyne.core.pipeline;

import io.carbyne.core.connect.task.Cluster;
import io.carbyne.core.connect.task.Partitions;
import io.carbyne.core.connect.task.Stage;
import io.carbyne.core.connect.task.Task;
import io.carbyne.core.connect.task.Tasks;
import io.carbyne.core.exec.EncodedRows;
import io.carbyne.core.expr.Expr;
import io.carbyne.format.vector.BatchReader;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The rows of one node, as pipelines that have not run yet. Whether they run in tasks or in the
 * calling thread is decided only when their rows are needed.
 *
 * @param bucketKeys lists of the node's columns, each of which decides the bucket of every row that
 *     has no null in it. There are none unless the flow is one pipeline, whose origin is {@link
 *     Origin.Bucketed}
 */
record Flow(List<Pipeline> pipelines, List<List<Expr.Column>> bucketKeys) {
  /** One thread takes this many rows through an operator in the time that a job needs to start. */
  private static final double LITTLE_WORK = 600_000;

  /**
   * An origin, and the stages after it. A stage is made for the tasks that will run it, so that
   * nothing is broadcast for work that stays here.
   *
   * @param rows at most about this many come out, if the origin is little
   * @param work the rows that the stages handle, summed over them
   */
  record Pipeline(Origin origin, List<Function<Tasks, Stage>> stages, double rows, double work) {
    Partitions inTasks(Cluster cluster) {
      Partitions first = origin.inTasks(cluster);
      return stages.isEmpty() ? first : first.map(fused(cluster.tasks()));
    }

    Stage fused(Tasks tasks) {
      List<Stage> all = stages.stream().map(stage -> stage.apply(tasks)).toList();
      return (input, task) -> {
        BatchReader output = input;
        for (Stage stage : all) {
          output = stage.open(output, task);
        }
        return output;
      };
    }
  }

  private Flow(List<Pipeline> pipelines) {
    this(pipelines, List.of());
  }

  static Flow of(Origin origin) {
    double rows = origin.rowsIfLittle();
    return new Flow(List.of(new Pipeline(origin, List.of(), rows, rows)));
  }

  static Flow of(Partitions partitions) {
    return of(new Origin.Remote(partitions));
  }

  static Flow union(List<Flow> flows) {
    return new Flow(flows.stream().flatMap(flow -> flow.pipelines.stream()).toList());
  }

  /** Sets the {@link #bucketKeys}. Adding a stage clears them, since it may change the columns. */
  Flow bucketedBy(List<List<Expr.Column>> keys) {
    return new Flow(pipelines, keys);
  }

  /** The number of buckets of a flow that has {@link #bucketKeys}. */
  int bucketCount() {
    return ((Origin.Bucketed) pipelines.get(0).origin).count();
  }

  /** For a flow that has {@link #bucketKeys}, the rows of each bucket that may have any. */
  Map<Integer, Cluster.Source> byBucket(Tasks tasks) {
    Stage stages = pipelines.get(0).fused(tasks);
    Map<Integer, Cluster.Source> rows = new TreeMap<>();
    ((Origin.Bucketed) pipelines.get(0).origin)
        .buckets()
        .get()
        .forEach(
            (bucket, sources) ->
                rows.put(bucket, task -> stages.open(ChainedReader.of(sources, task), task)));
    return rows;
  }

  Flow map(Stage stage) {
    return map(tasks -> stage, 1);
  }

  /** Adds a stage that makes at most some number of rows of each one. */
  Flow map(Function<Tasks, Stage> stage, double growth) {
    return then(stage, growth, true);
  }

  /** Adds a stage that only picks columns. */
  Flow mapAtNoCost(Stage stage) {
    return then(tasks -> stage, 1, false);
  }

  private Flow then(Function<Tasks, Stage> stage, double growth, boolean costs) {
    return new Flow(
        pipelines.stream()
            .map(
                before ->
                    new Pipeline(
                        before.origin,
                        Stream.concat(before.stages.stream(), Stream.of(stage)).toList(),
                        before.rows * growth,
                        before.work + (costs ? before.rows * growth : 0)))
            .toList());
  }

  boolean isLittle() {
    return pipelines.stream().mapToDouble(Pipeline::work).sum() <= LITTLE_WORK;
  }

  /** Reads a little flow in the calling thread. */
  BatchReader open(Task task) {
    return new ChainedReader(
        pipelines.stream()
            .<Supplier<BatchReader>>map(
                one -> () -> one.fused(Tasks.IN_THREAD).open(one.origin.open(task), task))
            .iterator());
  }

  Partitions inTasks(Cluster cluster) {
    List<Partitions> parts = pipelines.stream().map(one -> one.inTasks(cluster)).toList();
    return parts.size() == 1 ? parts.get(0) : cluster.union(parts);
  }

  /** The same flow, with its splits cut if it needs tasks, so that counting those is quick. */
  Flow cut(Cluster cluster) {
    return isLittle() ? this : of(inTasks(cluster));
  }

  int taskCount(Cluster cluster) {
    return isLittle() ? 1 : inTasks(cluster).count();
  }

  /** Brings the rows to the coordinator, in order, unless they take more than some bytes. */
  Optional<EncodedRows> collect(Cluster cluster, long maxBytes) {
    if (isLittle()) {
      return EncodedRows.read(open(cluster.coordinator()), maxBytes);
    }
    Partitions partitions = inTasks(cluster);
    long share = Math.min(maxBytes, cluster.tasks().resultLimit().shareOf(partitions.count()));
    List<Collected> parts =
        partitions.collect(
            (rows, task) -> new Collected(EncodedRows.read(rows, share).orElse(null)));
    List<EncodedRows> found = parts.stream().map(Collected::rows).filter(Objects::nonNull).toList();
    return Optional.of(EncodedRows.concat(found))
        .filter(all -> found.size() == parts.size() && all.plainBytes() <= maxBytes);
  }

  /** One task's rows, or null if they were too many. */
  private record Collected(@Nullable EncodedRows rows) implements Serializable {}
}
