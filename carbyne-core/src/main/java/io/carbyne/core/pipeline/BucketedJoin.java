package io.carbyne.core.pipeline;

import io.carbyne.core.connect.task.Cluster;
import io.carbyne.core.connect.task.Piece;
import io.carbyne.core.connect.task.Task;
import io.carbyne.core.connect.task.Tasks;
import io.carbyne.core.exec.BatchCodec;
import io.carbyne.core.exec.BucketJoiner;
import io.carbyne.core.exec.HashJoin;
import io.carbyne.core.expr.Expr;
import io.carbyne.format.vector.Batch;
import io.carbyne.format.vector.BatchReader;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A join whose sides are stored in like buckets of its keys. One task reads a bucket of both sides
 * and joins it, so nothing is shuffled.
 *
 * @param count the number of buckets that are joined. It divides each side's own number
 */
record BucketedJoin(HashJoin join, Flow probe, Flow build, int count) {
  /** Empty unless rows that match are sure to lie in buckets that go together. */
  static Optional<BucketedJoin> of(HashJoin join, Flow probe, Flow build, int parallelism) {
    if (probe.bucketKeys().stream()
        .noneMatch(
            one -> build.bucketKeys().stream().anyMatch(other -> equates(join, one, other)))) {
      return Optional.empty();
    }
    int fewer = Math.min(probe.bucketCount(), build.bucketCount());
    int more = Math.max(probe.bucketCount(), build.bucketCount());
    // A bucket is a hash modulo the count, so bucket 1 of 4 has the keys of buckets 1 and 5 of 8.
    return fewer == more || (more % fewer == 0 && fewer >= parallelism)
        ? Optional.of(new BucketedJoin(join, probe, build, fewer))
        : Optional.empty();
  }

  /**
   * Whether the join requires each of some columns of the probing side to equal its counterpart.
   */
  private static boolean equates(
      HashJoin join, List<Expr.Column> probing, List<Expr.Column> building) {
    Set<List<Expr.Column>> pairs =
        IntStream.range(0, join.probe().keys().size())
            .mapToObj(i -> List.of(key(join.probe(), i), key(join.build(), i)))
            .collect(Collectors.toSet());
    return probing.size() == building.size()
        && IntStream.range(0, probing.size())
            .allMatch(i -> pairs.contains(List.of(probing.get(i), building.get(i))));
  }

  private static Expr.Column key(HashJoin.Side side, int number) {
    return side.columns().get(side.keys().get(number));
  }

  /** The joined rows are still in their buckets, so a further join needs no shuffle either. */
  Flow run(Tasks tasks) {
    Map<Integer, List<Cluster.Source>> probing = grouped(probe, tasks);
    Map<Integer, List<Cluster.Source>> building = grouped(build, tasks);
    Map<Integer, List<Cluster.Source>> joined = new TreeMap<>();
    for (int bucket = 0; bucket < count; bucket++) {
      List<Cluster.Source> one = probing.getOrDefault(bucket, List.of());
      List<Cluster.Source> other = building.getOrDefault(bucket, List.of());
      if (givesRows(join.probe(), one, other) || givesRows(join.build(), other, one)) {
        joined.put(bucket, List.of(source(join, one, other)));
      }
    }
    List<Cluster.Source> all = joined.values().stream().flatMap(List::stream).toList();
    return Flow.of(
            new Origin.Bucketed(
                new Origin.Stored(Double.POSITIVE_INFINITY, parallelism -> all),
                count,
                () -> joined))
        .bucketedBy(
            Stream.concat(probe.bucketKeys().stream(), build.bucketKeys().stream())
                .filter(join.output()::containsAll)
                .toList());
  }

  private static boolean givesRows(
      HashJoin.Side side, List<Cluster.Source> rows, List<Cluster.Source> partners) {
    return !rows.isEmpty() && (!partners.isEmpty() || !side.alone().dropsUnmatched());
  }

  private Map<Integer, List<Cluster.Source>> grouped(Flow side, Tasks tasks) {
    Map<Integer, List<Cluster.Source>> groups = new HashMap<>();
    side.byBucket(tasks)
        .forEach(
            (bucket, rows) ->
                groups.computeIfAbsent(bucket % count, added -> new ArrayList<>()).add(rows));
    return groups;
  }

  private static Cluster.Source source(
      HashJoin join, List<Cluster.Source> probe, List<Cluster.Source> build) {
    return task ->
        new Joined(join, ChainedReader.of(probe, task), ChainedReader.of(build, task), task);
  }

  /**
   * One bucket's result. It uses the joiner of shuffles, which spills if the bucket outgrows the
   * task's memory.
   */
  private static final class Joined implements BatchReader {
    private final HashJoin join;
    private final BatchReader probe;
    private final BatchReader build;
    private final Task task;
    private @Nullable BucketJoiner joiner;

    Joined(HashJoin join, BatchReader probe, BatchReader build, Task task) {
      this.join = join;
      this.probe = probe;
      this.build = build;
      this.task = task;
    }

    @Override
    public @Nullable Batch next() {
      if (joiner == null) {
        joiner = new BucketJoiner(join, pieces(probe), pieces(build), task);
      }
      return joiner.next();
    }

    private static Iterator<Piece> pieces(BatchReader rows) {
      return new Iterator<>() {
        private Iterator<byte[]> slices = Collections.emptyIterator();

        @Override
        public boolean hasNext() {
          while (!slices.hasNext()) {
            Batch batch = rows.next();
            if (batch == null) {
              return false;
            }
            slices = BatchCodec.encodeInSlices(batch).iterator();
          }
          return true;
        }

        @Override
        public Piece next() {
          if (!hasNext()) {
            throw new NoSuchElementException();
          }
          return new Piece(0, slices.next());
        }
      };
    }

    @Override
    public void close() {
      try (probe;
          build) {
        if (joiner != null) {
          joiner.close();
        }
      }
    }
  }
}
