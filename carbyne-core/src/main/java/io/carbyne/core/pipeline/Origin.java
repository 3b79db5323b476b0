package io.carbyne.core.pipeline;

import io.carbyne.core.connect.task.Cluster;
import io.carbyne.core.connect.task.Partitions;
import io.carbyne.core.connect.task.Task;
import io.carbyne.core.connect.task.Tasks;
import io.carbyne.core.exec.EncodedRows;
import io.carbyne.format.type.Type;
import io.carbyne.format.vector.BatchReader;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Where a pipeline's rows come from. */
interface Origin {
  /** At most about how many rows there are, or infinity if only tasks should read them. */
  double rowsIfLittle();

  /** Reads the rows in the calling thread. It is called only if they are little. */
  BatchReader open(Task task);

  Partitions inTasks(Cluster cluster);

  /** Rows that only tasks can give. */
  record Remote(Partitions partitions) implements Origin {
    @Override
    public double rowsIfLittle() {
      return Double.POSITIVE_INFINITY;
    }

    @Override
    public BatchReader open(Task task) {
      throw new IllegalStateException("Only tasks can read these rows");
    }

    @Override
    public Partitions inTasks(Cluster cluster) {
      return partitions;
    }
  }

  /** Rows that the coordinator holds, which at most so many tasks share. */
  record Held(EncodedRows rows, List<Type> types, int maxTasks) implements Origin {
    private static final int ROWS_PER_TASK = 50_000;

    @Override
    public double rowsIfLittle() {
      return (double) rows.rowCount();
    }

    @Override
    public BatchReader open(Task task) {
      return rows.open(types);
    }

    @Override
    public Partitions inTasks(Cluster cluster) {
      Tasks.Shared<EncodedRows> shared = cluster.tasks().share(rows, rows.encodedBytes());
      List<Type> columns = types;
      int tasks = (int) Math.min(maxTasks, 1 + rows.rowCount() / ROWS_PER_TASK);
      return cluster.read(
          IntStream.range(0, tasks)
              .<Cluster.Source>mapToObj(share -> task -> shared.get().open(columns, share, tasks))
              .toList());
    }
  }

  /** A table's rows or partial results, as sources for a given number of tasks. */
  record Stored(double rowsIfLittle, IntFunction<List<Cluster.Source>> splits) implements Origin {
    @Override
    public BatchReader open(Task task) {
      return ChainedReader.of(splits.apply(1), task);
    }

    @Override
    public Partitions inTasks(Cluster cluster) {
      List<Cluster.Source> sources = splits.apply(cluster.tasks().parallelism());
      return cluster.read(
          sources.isEmpty() ? List.of(task -> BatchReader.of(() -> null)) : sources);
    }
  }

  /**
   * Rows that can also be read one bucket of their table at a time.
   *
   * @param whole the same rows, for work that has no use for the buckets
   * @param buckets gives the sources of each bucket that may have rows
   */
  record Bucketed(Origin whole, int count, Supplier<Map<Integer, List<Cluster.Source>>> buckets)
      implements Origin {
    @Override
    public double rowsIfLittle() {
      return whole.rowsIfLittle();
    }

    @Override
    public BatchReader open(Task task) {
      return whole.open(task);
    }

    @Override
    public Partitions inTasks(Cluster cluster) {
      return whole.inTasks(cluster);
    }
  }
}
