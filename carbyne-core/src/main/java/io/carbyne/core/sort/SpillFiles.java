package io.carbyne.core.sort;

import io.carbyne.core.connect.task.SortSpace;
import io.carbyne.format.file.DataFileReader;
import io.carbyne.format.file.DataFileWriter;
import io.carbyne.format.file.WriteOptions;
import io.carbyne.format.storage.LocalStorage;
import io.carbyne.format.type.Schema;
import io.carbyne.format.vector.Batch;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Sorted runs on local disk, as data files. */
final class SpillFiles implements AutoCloseable {
  private static final WriteOptions SMALL_PAGES =
      new WriteOptions(8 * SortBuffer.BATCH_BYTES, 8192, SortBuffer.BATCH_BYTES, false);

  private final Schema schema;
  private final RowOrder order;
  private final Path folder;
  private final boolean encrypted;
  private final Deque<SortedRun> runs = new ArrayDeque<>();
  private long largestBatchBytes = SortBuffer.BATCH_BYTES;

  SpillFiles(Schema schema, RowOrder order, SortSpace space) {
    this.schema = schema;
    this.order = order;
    this.folder = space.spillFolder().resolve("carbyne-sort-" + UUID.randomUUID());
    this.encrypted = space.encrypted();
  }

  boolean isEmpty() {
    return runs.isEmpty();
  }

  /** Writes, as one run, the batches that the source gives to the consumer that it is passed. */
  void add(Consumer<Consumer<Batch>> source) {
    SortedRun run = new SortedRun(folder, encrypted);
    try (DataFileWriter writer =
        new DataFileWriter(run.output(), run.name(), schema, SMALL_PAGES)) {
      source.accept(
          batch -> {
            largestBatchBytes = Math.max(largestBatchBytes, batch.sizeInBytes(0, batch.rowCount()));
            writer.write(batch);
          });
      writer.finish();
    }
    runs.add(run);
  }

  /** Merges all the runs, in more than one pass if they cannot all be open within the memory. */
  void merge(long memoryBytes, Consumer<Batch> consumer) {
    // An open run holds a page as stored, the same decoded, and its share of a round.
    int fanIn = (int) Math.max(2, Math.min(256, memoryBytes / (4 * largestBatchBytes)));
    while (runs.size() > fanIn) {
      int count = Math.min(fanIn, runs.size() - fanIn + 1);
      add(merged -> mergeOldest(count, merged));
    }
    mergeOldest(runs.size(), consumer);
  }

  private void mergeOldest(int count, Consumer<Batch> consumer) {
    List<SortedRun> oldest = Stream.generate(runs::remove).limit(count).toList();
    try {
      RunMerger.merge(
          oldest.stream().map(run -> DataFileReader.open(run).scan(schema)).toList(),
          schema,
          order,
          consumer);
    } finally {
      oldest.forEach(SortedRun::close);
    }
  }

  @Override
  public void close() {
    LocalStorage.at(folder).delete("");
  }
}
