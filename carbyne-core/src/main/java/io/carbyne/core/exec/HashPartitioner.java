package io.carbyne.core.exec;

import io.carbyne.core.connect.task.Piece;
import io.carbyne.format.type.Schema;
import io.carbyne.format.vector.Batch;
import io.carbyne.format.vector.BytesVector;
import io.carbyne.format.vector.LongVector;
import io.carbyne.format.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Deals rows into buckets by a hash of their keys, so that all the rows of a group end in one
 * bucket. It collects each bucket's rows, and encodes them in pieces.
 */
public final class HashPartitioner implements Operator {
  private static final long BUFFER_BYTES = 16 << 20;
  private static final long PIECE_BYTES = 256 << 10;

  private final int keyCount;
  private final long seed;
  private final Consumer<Piece> sink;
  private final List<List<Vector>> buckets;
  private final long pieceBytes;

  // These are reused for each batch.
  private final long[] hashes = new long[RowBuffer.BATCH_ROWS];
  private final int[] rowsByBucket = new int[RowBuffer.BATCH_ROWS];
  private final int[] ends;

  /**
   * Makes a partitioner for rows whose first columns are the keys.
   *
   * @param level how often these rows have been partitioned before. Each level has a hash of its
   *     own, or the rows of one bucket would all fall into one bucket again
   */
  public HashPartitioner(
      Schema schema, int keyCount, int bucketCount, int level, Consumer<Piece> sink) {

    this.keyCount = keyCount;
    this.seed = HashSlots.mix(1, level + 2L);
    this.sink = sink;
    this.buckets =
        new ArrayList<>(
            Stream.generate(() -> Batch.newColumns(schema)).limit(bucketCount).toList());
    this.pieceBytes = Math.min(PIECE_BYTES, BUFFER_BYTES / bucketCount);
    this.ends = new int[bucketCount];
  }

  @Override
  public void add(Batch batch) {
    for (int from = 0; from < batch.rowCount(); from += hashes.length) {
      int count = Math.min(hashes.length, batch.rowCount() - from);
      hash(batch, from, count);
      sortByBucket(from, count);
      for (int bucket = 0, start = 0; bucket < ends.length; start = ends[bucket++]) {
        if (start < ends[bucket]) {
          append(batch, start, ends[bucket], bucket);
        }
      }
    }
  }

  private void hash(Batch batch, int from, int count) {
    Arrays.fill(hashes, 0, count, seed);
    for (Vector key : batch.columns().subList(0, keyCount)) {
      if (key instanceof LongVector longs) {
        long[] values = longs.values();
        for (int i = 0; i < count; i++) {
          hashes[i] = HashSlots.mix(hashes[i], longs.isNull(from + i) ? 0 : values[from + i]);
        }
      } else {
        for (int i = 0; i < count; i++) {
          hashes[i] = HashSlots.mix(hashes[i], StringNumbers.hash((BytesVector) key, from + i));
        }
      }
    }
  }

  /** A counting sort, which leaves in {@link #ends} where each bucket's rows end. */
  private void sortByBucket(int from, int count) {
    Arrays.fill(ends, 0);
    for (int i = 0; i < count; i++) {
      ends[bucketOf(hashes[i])]++;
    }
    for (int bucket = 0, start = 0; bucket < ends.length; bucket++) {
      int size = ends[bucket];
      ends[bucket] = start;
      start += size;
    }
    for (int i = 0; i < count; i++) {
      rowsByBucket[ends[bucketOf(hashes[i])]++] = from + i;
    }
  }

  private int bucketOf(long hash) {
    return (int) (((hash >>> Integer.SIZE) * ends.length) >>> Integer.SIZE);
  }

  private void append(Batch batch, int start, int end, int bucket) {
    List<Vector> columns = buckets.get(bucket);
    long bytes = 0;
    for (int i = 0; i < columns.size(); i++) {
      Vector column = columns.get(i);
      column.appendRows(batch.column(i), rowsByBucket, start, end);
      bytes += column.sizeInBytes(0, column.size());
    }
    if (bytes >= pieceBytes || columns.get(0).size() >= RowBuffer.BATCH_ROWS) {
      flush(bucket);
    }
  }

  private void flush(int bucket) {
    List<Vector> columns = buckets.get(bucket);
    if (columns.get(0).size() > 0) {
      sink.accept(new Piece(bucket, BatchCodec.encode(new Batch(columns, columns.get(0).size()))));
      buckets.set(bucket, Batch.recycle(columns, 4 * pieceBytes));
    }
  }

  @Override
  public void finish() {
    IntStream.range(0, buckets.size()).forEach(this::flush);
  }
}
