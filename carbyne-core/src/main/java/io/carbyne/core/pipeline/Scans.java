package io.carbyne.core.pipeline;

import io.carbyne.core.aggregate.AggregateSplit;
import io.carbyne.core.connect.task.Cluster;
import io.carbyne.core.connect.task.Task;
import io.carbyne.core.exec.Aggregator;
import io.carbyne.core.exec.Slices;
import io.carbyne.core.plan.LeafNode;
import io.carbyne.core.plan.PartialScanNode;
import io.carbyne.core.plan.ScanBuckets;
import io.carbyne.core.plan.ScanNode;
import io.carbyne.core.preaggregate.AggregateScan;
import io.carbyne.core.scan.LocalReads;
import io.carbyne.core.scan.RowSplit;
import io.carbyne.core.scan.TableScan;
import io.carbyne.format.file.ScanMetrics;
import io.carbyne.format.vector.Batch;
import io.carbyne.format.vector.BatchReader;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Starts pipelines at the leaves of a plan. */
final class Scans {
  private Scans() {}

  static Flow of(ScanNode node) {
    Origin whole =
        new Origin.Stored(
            new LocalReads(node.rows()).isLittle(node.projection())
                ? (double) node.estimate().rows()
                : Double.POSITIVE_INFINITY,
            tasks -> sources(node.rows().splits(node.projection(), tasks)));
    return withBuckets(node, whole, rows -> sources(rows.splits(node.projection(), 1)));
  }

  /**
   * A pre-aggregate's files are checked first, since one task cannot fall back to the table alone.
   */
  static Flow of(PartialScanNode node) {
    AggregateScan scan = node.partials().orFromRows(AggregateScan::checkFiles);
    Origin whole =
        new Origin.Stored(
            scan.isLittle()
                ? (double) Math.min(node.inputRows(), node.likelyGroups())
                : Double.POSITIVE_INFINITY,
            tasks -> scan.splits(tasks).stream().map(Scans::source).toList());
    return withBuckets(
        node, whole, rows -> scan.splitsOf(rows, 1).stream().map(Scans::source).toList());
  }

  private static Flow withBuckets(
      LeafNode node, Origin whole, Function<TableScan, List<Cluster.Source>> reading) {
    ScanBuckets buckets = ScanBuckets.of(node).orElse(null);
    if (buckets == null) {
      return Flow.of(whole);
    }
    return Flow.of(
            new Origin.Bucketed(
                whole,
                buckets.bucketing().count(),
                () ->
                    buckets.rows().entrySet().stream()
                        .collect(
                            Collectors.toMap(
                                Map.Entry::getKey, bucket -> reading.apply(bucket.getValue())))))
        .bucketedBy(List.of(buckets.keys()));
  }

  private static List<Cluster.Source> sources(List<RowSplit> splits) {
    return splits.stream()
        .<Cluster.Source>map(split -> task -> new Metered(split::open, task))
        .toList();
  }

  private static Cluster.Source source(AggregateSplit split) {
    return task ->
        new Metered(
            metrics ->
                split.open(Aggregator.Aim.SHUFFLE, Aggregator.reserve(task.newMemory()), metrics),
            task);
  }

  /** Reads a split in batches of a handy size, and tells the task what it has read. */
  private static final class Metered implements BatchReader {
    private final ScanMetrics metrics = new ScanMetrics();
    private final BatchReader rows;
    private final Task task;
    private BatchReader slices = BatchReader.of(() -> null);
    private boolean closed;

    Metered(Function<ScanMetrics, BatchReader> split, Task task) {
      this.rows = split.apply(metrics);
      this.task = task;
    }

    @Override
    public @Nullable Batch next() {
      task.checkCancelled();
      Batch slice = slices.next();
      Batch batch = slice == null ? rows.next() : null;
      if (batch == null) {
        return slice;
      }
      slices = new Slices(batch);
      return slices.next();
    }

    @Override
    public void close() {
      if (!closed) {
        closed = true;
        task.countRead(metrics.rowsScanned(), metrics.bytesRead());
        rows.close();
      }
    }
  }
}
