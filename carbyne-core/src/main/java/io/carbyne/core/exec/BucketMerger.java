package io.carbyne.core.exec;

import io.carbyne.core.connect.task.Piece;
import io.carbyne.core.connect.task.Scratch;
import io.carbyne.core.connect.task.SortSpace;
import io.carbyne.core.connect.task.TaskMemory;
import io.carbyne.core.expr.Aggregation;
import io.carbyne.format.type.Schema;
import io.carbyne.format.vector.Batch;
import io.carbyne.format.vector.BatchReader;
import io.carbyne.format.vector.Vector;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Merges partial results into one row for each group, a bucket at a time, so that its hash table
 * stays small. A bucket that outgrows the task's memory is split into smaller ones on disk, as in a
 * Grace hash join. The planner must have proved that no sum overflows.
 */
public final class BucketMerger implements BatchReader {
  private static final int SPILL_BUCKETS = 16;

  /**
   * A table of this size is held without asking, since a spill's own buffers would take as much.
   */
  private static final long MIN_BYTES = 4 << 20;

  /** A vector holds no more than 2 GB. */
  private static final long MAX_BYTES = 1L << 30;

  private static final int MAX_RESERVED_GROUPS = 50_000;

  /** Groups that this many splits have not parted have equal hashes, and no split ever will. */
  private static final int MAX_LEVELS = 8;

  private record Spill(SpilledBucket pieces, int level) {}

  private final Aggregation merge;
  private final Schema schema;
  private final Iterator<Piece> input;
  private final TaskMemory memory;
  private final Scratch scratch;
  private final Deque<Spill> spills = new ArrayDeque<>();
  private final List<Vector> decoded;
  private final List<Vector> slice;
  private Batch merged = new Batch(List.of(), 0);
  private int position;
  private int lastGroupCount;

  /** The first piece of the next bucket. */
  private @Nullable Piece pending;

  /**
   * Makes a reader of the merged groups.
   *
   * @param merge an aggregation whose results have the columns of its input
   * @param input the pieces that partitioners of level 0 made, in the order of their buckets
   */
  public BucketMerger(
      Aggregation merge, Iterator<Piece> input, TaskMemory memory, Scratch scratch) {
    this.merge = merge;
    this.schema = merge.partials();
    this.input = input;
    this.pending = input.hasNext() ? input.next() : null;
    this.memory = memory;
    this.scratch = scratch;
    this.decoded = Batch.newColumns(schema);
    this.slice = Batch.newColumns(schema);
  }

  @Override
  public @Nullable Batch next() {
    while (position == merged.rowCount()) {
      position = 0;
      merged = new Batch(List.of(), 0);
      if (!spills.isEmpty()) {
        Spill spill = spills.pop();
        try (SpilledBucket pieces = spill.pieces) {
          mergeBucket(pieces::next, spill.level);
        }
      } else if (pending != null) {
        int bucket = pending.bucket();
        mergeBucket(() -> nextPieceOf(bucket), 0);
      } else {
        return null;
      }
    }
    int from = position;
    position = Math.min(merged.rowCount(), from + RowBuffer.BATCH_ROWS);
    for (int i = 0; i < slice.size(); i++) {
      slice.get(i).clear();
      slice.get(i).appendRange(merged.column(i), from, position);
    }
    return new Batch(slice, position - from);
  }

  private byte @Nullable [] nextPieceOf(int bucket) {
    Piece piece = pending;
    if (piece == null || piece.bucket() != bucket) {
      return null;
    }
    pending = input.hasNext() ? input.next() : null;
    return piece.rows();
  }

  /** Reads pieces up to a null, and leaves their groups in {@link #merged} or else on disk. */
  private void mergeBucket(Supplier<byte @Nullable []> pieces, int level) {
    Groups groups = new Groups(merge);
    // Buckets are of nearly one size.
    groups.reserve(Math.min(lastGroupCount, MAX_RESERVED_GROUPS));
    HashPartitioner spill = null;
    for (byte[] piece = pieces.get(); piece != null; piece = pieces.get()) {
      decoded.forEach(Vector::clear);
      if (!groups.add(BatchCodec.decode(piece, decoded))) {
        throw new IllegalStateException("A sum overflows, though statistics had ruled that out");
      }
      if (level < MAX_LEVELS && !fits(groups)) {
        spill = spill == null ? startSpill(level + 1) : spill;
        spill.add(groups.toBatch());
        groups = new Groups(merge);
      }
    }
    if (spill != null) {
      if (groups.size() > 0) {
        spill.add(groups.toBatch());
      }
      spill.finish();
    } else if (groups.size() > 0) {
      merged = groups.toBatch();
      lastGroupCount = groups.size();
    }
  }

  /** The groups are copied when they are given out, so they need their size twice. */
  private boolean fits(Groups groups) {
    long bytes = 2 * groups.retainedBytes();
    return bytes <= MIN_BYTES
        || groups.size() == 1
        || (bytes <= MAX_BYTES && memory.tryToHold(bytes));
  }

  private HashPartitioner startSpill(int level) {
    SortSpace space = scratch.space();
    List<SpilledBucket> parts =
        Stream.generate(() -> new SpilledBucket(space)).limit(SPILL_BUCKETS).toList();
    parts.forEach(part -> spills.push(new Spill(part, level)));
    return new HashPartitioner(
        schema,
        merge.keys().size(),
        SPILL_BUCKETS,
        level,
        piece -> parts.get(piece.bucket()).add(piece.rows()));
  }

  @Override
  public void close() {
    spills.forEach(spill -> spill.pieces.close());
    spills.clear();
  }
}
