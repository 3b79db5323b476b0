package io.carbyne.core.join;

import io.carbyne.core.connect.task.ResultLimit;
import io.carbyne.core.connect.task.Tasks;
import io.carbyne.core.scan.RowSplit;
import io.carbyne.core.scan.TableScan;
import io.carbyne.format.file.ScanMetrics;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Schema;
import io.carbyne.format.vector.Batch;
import io.carbyne.format.vector.BatchReader;
import java.io.Serializable;
import java.util.List;

/** Reads the keys in some columns of a scan's rows, in one pass. */
record KeyCollector(List<Column> columns) implements Serializable {
  /** The limit for all columns together, however much memory is free: 8 million keys. */
  private static final long MAX_BYTES = 64_000_000;

  /** One thread reads this many values in the time that an engine needs to start tasks. */
  private static final long MAX_WORK_IN_THREAD = 2_000_000;

  /** A task may find this many times its even share. */
  private static final int SKEW = 4;

  record Column(Field field, int maxListed) implements Serializable {}

  /** The keys of each column, or none if there were too many. */
  private record Keys(List<CollectedKeys> columns) implements Serializable {}

  static long maxKeys(ResultLimit limit) {
    return maxBytes(limit) / Long.BYTES;
  }

  private static long maxBytes(ResultLimit limit) {
    return Math.min(MAX_BYTES, limit.bytes());
  }

  /** Returns the keys of each column, or an empty list if there are too many. */
  List<CollectedKeys> collect(TableScan scan, double work, Tasks engine, ResultLimit limit) {
    Tasks tasks = work <= MAX_WORK_IN_THREAD ? Tasks.IN_THREAD : engine;
    Schema projection = new Schema(columns.stream().map(Column::field).distinct().toList());
    List<RowSplit> splits = scan.splits(projection, tasks.parallelism());
    long fairShare = Math.min(MAX_BYTES, SKEW * MAX_BYTES / Math.max(1, splits.size()));
    long maxBytesPerSplit = Math.min(fairShare, limit.shareOf(splits.size()));
    List<CollectedKeys> all = empty();
    for (Keys found : tasks.map(splits, split -> read(split, maxBytesPerSplit))) {
      if (found.columns.isEmpty() || bytes(all) + bytes(found.columns) > maxBytes(limit)) {
        return List.of();
      }
      for (int i = 0; i < all.size(); i++) {
        all.get(i).add(found.columns.get(i));
      }
    }
    return all;
  }

  private Keys read(RowSplit split, long maxBytes) {
    List<CollectedKeys> found = empty();
    try (BatchReader batches = split.open(new ScanMetrics())) {
      for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
        for (int i = 0; i < found.size(); i++) {
          found.get(i).add(batch.column(split.projection().fields().indexOf(columns.get(i).field)));
        }
        if (bytes(found) > maxBytes) {
          return new Keys(List.of());
        }
      }
    }
    found.forEach(CollectedKeys::trim);
    return new Keys(found);
  }

  private List<CollectedKeys> empty() {
    return columns.stream().map(column -> new CollectedKeys(column.maxListed)).toList();
  }

  private static long bytes(List<CollectedKeys> keys) {
    return keys.stream().mapToLong(CollectedKeys::bytes).sum();
  }
}
