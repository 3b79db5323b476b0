package io.carbyne.core.manifest;

import io.carbyne.format.file.RowMask;
import io.carbyne.format.filter.Filter;
import java.util.Arrays;
import org.roaringbitmap.BitSetUtil;
import org.roaringbitmap.PeekableIntIterator;
import org.roaringbitmap.RoaringBitmap;

/** The rows in a bitmap or, if it does not {@code keep} them, all the others. */
public record BitmapMask(RoaringBitmap rows, boolean keep)
    implements RowMask, Filter.Rows.Selection {
  /** Above this many rows per word, shifting whole words is quicker than visiting each row. */
  private static final int DENSE_ROWS_PER_WORD = 8;

  @Override
  public boolean hasAny(int from, int to) {
    return keep ? rows.intersects(from, (long) to) : !rows.contains(from, (long) to);
  }

  @Override
  public void narrow(int from, int to, long[] bits) {
    long[] listed = Arrays.copyOf(wordsOf(from, to), bits.length);
    for (int word = 0; word < bits.length; word++) {
      bits[word] &= keep ? listed[word] : ~listed[word];
    }
  }

  @Override
  public boolean isSelective() {
    return keep;
  }

  private long[] wordsOf(int from, int to) {
    int words = (to - from + Long.SIZE - 1) / Long.SIZE;
    if (rows.rangeCardinality(from, to) > (long) DENSE_ROWS_PER_WORD * words) {
      return BitSetUtil.toLongArray(RoaringBitmap.addOffset(rows.selectRange(from, to), -from));
    }
    long[] listed = new long[words];
    PeekableIntIterator each = rows.getIntIterator();
    each.advanceIfNeeded(from);
    while (each.hasNext() && each.peekNext() < to) {
      int bit = each.next() - from;
      listed[bit / Long.SIZE] |= 1L << bit;
    }
    return listed;
  }
}
