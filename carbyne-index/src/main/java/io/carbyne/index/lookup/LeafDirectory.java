package io.carbyne.index.lookup;

import io.carbyne.index.ByteReader;
import java.util.Arrays;
import java.util.BitSet;

/** Where each of one column's leaves lies, and the least key that it can hold. */
final class LeafDirectory {
  /** The memory that a leaf's entry takes, apart from its key. */
  static final int BYTES_PER_LEAF = 40;

  private final byte[][] starts;
  private final BitSet continuesKey = new BitSet();
  private final long[] offsets;
  private final int[] rowsBefore;

  /** The leaves end where the directory starts. */
  LeafDirectory(ByteReader in, int count, long position) {
    starts = new byte[in.checkCount(count)][];
    offsets = new long[count + 1];
    rowsBefore = new int[count + 1];
    for (int leaf = 0; leaf < count; leaf++) {
      starts[leaf] = in.bytes();
      continuesKey.set(leaf, in.count() == 1);
      offsets[leaf + 1] = offsets[leaf] + in.count();
      rowsBefore[leaf + 1] = rowsBefore[leaf] + in.count();
    }
    long first = position - offsets[count];
    Arrays.setAll(offsets, leaf -> first + offsets[leaf]);
  }

  /** The first leaf that can hold a key of the range. */
  int first(KeyRange range) {
    int leaf = startsBelow(range.low());
    boolean startsHere =
        leaf < starts.length && !continuesKey.get(leaf) && Arrays.equals(starts[leaf], range.low());
    return startsHere ? leaf : Math.max(0, leaf - 1);
  }

  /** The leaf after the last one that can hold a key of the range. */
  int end(KeyRange range) {
    return startsBelow(range.high());
  }

  private int startsBelow(byte[] key) {
    int low = 0;
    for (int high = starts.length; low < high; ) {
      int middle = (low + high) >>> 1;
      if (Arrays.compareUnsigned(starts[middle], key) < 0) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  long offset(int leaf) {
    return offsets[leaf];
  }

  /** A lower bound of the range's rows: those of the leaves that lie entirely inside it. */
  int minRows(KeyRange range) {
    int first = first(range);
    int end = end(range);
    return end - first > 2 ? rowsBefore[end - 1] - rowsBefore[first + 1] : 0;
  }
}
