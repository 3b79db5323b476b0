package io.carbyne.core.aggregate;

import io.carbyne.core.exec.Aggregation;
import io.carbyne.core.exec.Aggregator;
import io.carbyne.core.exec.PackedBatch;
import io.carbyne.format.file.ScanMetrics;
import io.carbyne.format.type.Schema;
import io.carbyne.format.vector.Batch;
import io.carbyne.format.vector.BatchReader;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;

/**
 * All the partial results of one split, on their way to the planner.
 *
 * @param complete false if they were more than the task was allowed to send, and are left out
 */
public record PartialResults(
    List<PackedBatch> batches, boolean complete, long bytesRead, long rowsScanned)
    implements Serializable {
  /** About what the Java objects around one column of a batch add to it. */
  private static final int COLUMN_OVERHEAD_BYTES = 64;

  /**
   * Runs a split, and stops as soon as its results are known to exceed some bytes.
   *
   * @param heap the task's share of its process's heap
   */
  public static PartialResults of(AggregateSplit split, long allowance, long heap) {
    ScanMetrics metrics = new ScanMetrics();
    List<PackedBatch> batches = new ArrayList<>();
    long bytes = 0;
    // Groups take several times the room in a hash table that they do in a batch.
    long wanted = 4 * Math.min(allowance, Aggregator.MEMORY);
    long memory = Math.min(wanted, Math.max(Aggregator.MEMORY, heap / 4));
    try (BatchReader partials = split.open(Aggregator.Aim.FEWEST_ROWS, memory, metrics)) {
      for (Batch batch = partials.next(); batch != null; batch = partials.next()) {
        // Each value also has a bit that says whether it is null.
        long overhead = (long) COLUMN_OVERHEAD_BYTES + batch.rowCount() / Byte.SIZE;
        bytes += batch.sizeInBytes(0, batch.rowCount()) + overhead * batch.columns().size();
        if (bytes > allowance) {
          return new PartialResults(List.of(), false, metrics.bytesRead(), metrics.rowsScanned());
        }
        batches.add(new PackedBatch(batch));
      }
    }
    return new PartialResults(batches, true, metrics.bytesRead(), metrics.rowsScanned());
  }

  /** Joins the results of splits. */
  public static Merged merge(List<PartialResults> parts, Aggregation aggregation) {
    Schema schema = aggregation.partials();
    List<Batch> merged = new ArrayList<>();
    Aggregator merger =
        new Aggregator(
            aggregation.merging(), Aggregator.Aim.FEWEST_ROWS, Long.MAX_VALUE, merged::add);
    for (PartialResults part : parts) {
      part.batches.forEach(packed -> packed.unpack(schema, merger::add));
    }
    boolean distinct = merged.isEmpty();
    merger.flush();
    return new Merged(merged, distinct);
  }

  /**
   * Partial results.
   *
   * @param distinct whether each group has one, as it does unless a sum is too large for its type
   */
  public record Merged(List<Batch> batches, boolean distinct) {
    public long rowCount() {
      return batches.stream().mapToLong(Batch::rowCount).sum();
    }
  }
}
