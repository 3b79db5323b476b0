package io.carbyne.hbase.endpoint;

import io.carbyne.hbase.Tag;
import io.carbyne.hbase.expression.Expression;
import io.carbyne.hbase.stored.Chunks;
import io.carbyne.hbase.stored.Keys;
import io.carbyne.hbase.stored.Partitioning;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.stream.LongStream;
import org.apache.hadoop.hbase.Cell;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.IntIterator;
import org.roaringbitmap.RoaringBitmap;

/**
 * Evaluates an expression on one partition. It works a chunk at a time, so it holds only one cell
 * of each row in memory.
 */
public final class Evaluation {
  private final Expression expression;
  private final Partitioning partitioning;
  private final int partition;
  private final List<Tag> tags;
  private final PriorityQueue<Head> heads =
      new PriorityQueue<>(Comparator.comparingLong(Head::chunk));
  private final RoaringBitmap nobody = new RoaringBitmap();

  /** The cells of one row, in order. */
  public interface Cells {
    @Nullable Cell next() throws IOException;
  }

  private record Head(long chunk, RoaringBitmap users, int row, Cells rest) {}

  public Evaluation(Expression expression, Partitioning partitioning, int partition) {
    this.expression = expression;
    this.partitioning = partitioning;
    this.partition = partition;
    this.tags = expression.tags();
  }

  /** The keys of the index rows that the expression needs. */
  public List<byte[]> rows() {
    List<byte[]> rows = new ArrayList<>();
    tags.forEach(tag -> rows.add(Keys.tagRow(partition, tag)));
    if (expression.holdsWithoutTags()) {
      rows.add(Keys.everyoneRow(partition));
    }
    return rows;
  }

  /**
   * Computes the answer to a {@link QueryRequest} from the cells of this evaluation's {@link
   * #rows}.
   */
  public Answer answer(List<Cells> rows, long from, int limit) throws IOException {
    for (int row = 0; row < rows.size(); row++) {
      advance(row, rows.get(row));
    }
    BitSet known = new BitSet();
    heads.forEach(head -> known.set(head.row));
    LongStream.Builder ids = LongStream.builder();
    long count = 0;
    while (!heads.isEmpty() && (limit == QueryRequest.COUNT || count < limit)) {
      long chunk = heads.element().chunk;
      RoaringBitmap users = evaluate(chunk);
      if (limit == QueryRequest.COUNT) {
        count += users.getLongCardinality();
        continue;
      }
      for (IntIterator bits = users.getIntIterator(); bits.hasNext() && count < limit; ) {
        long uid = partitioning.uidOf(partition, Chunks.numberOf(chunk, bits.next()));
        if (uid >= from) {
          ids.add(uid);
          count++;
        }
      }
    }
    return new Answer(partition, known, count, ids.build().toArray());
  }

  private RoaringBitmap evaluate(long chunk) throws IOException {
    Map<Tag, RoaringBitmap> byTag = new HashMap<>();
    RoaringBitmap everyone = nobody;
    while (!heads.isEmpty() && heads.element().chunk == chunk) {
      Head head = heads.remove();
      if (head.row < tags.size()) {
        byTag.put(tags.get(head.row), head.users);
      } else {
        everyone = head.users;
      }
      advance(head.row, head.rest);
    }
    RoaringBitmap exceptions = expression.exceptions(tag -> byTag.getOrDefault(tag, nobody));
    return expression.holdsWithoutTags() ? RoaringBitmap.andNot(everyone, exceptions) : exceptions;
  }

  private void advance(int row, Cells cells) throws IOException {
    Cell cell = cells.next();
    if (cell != null) {
      heads.add(new Head(Chunks.chunkIn(cell), Chunks.bitmapIn(cell), row, cells));
    }
  }
}
