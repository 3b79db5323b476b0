package io.carbyne.index.lookup;

import io.carbyne.api.index.IndexReader;
import io.carbyne.index.ByteReader;
import java.util.List;

/** Walks through ascending leaves and ascending ranges together. */
final class LeafSearch {
  private final List<KeyRange> ranges;
  private final IndexReader.Rows found;
  private final byte[] key = new byte[LookupProvider.KEY_BYTES];
  private int range;

  LeafSearch(List<KeyRange> ranges, IndexReader.Rows found) {
    this.ranges = ranges;
    this.found = found;
  }

  /** Reports the leaf's rows that lie in the ranges, and returns how many there were. */
  int scan(ByteReader leaf) {
    int count = 0;
    while (leaf.hasMore() && range < ranges.size()) {
      int length = leaf.bytes(key, leaf.count());
      int end = leaf.count() + leaf.position();
      while (range < ranges.size() && ranges.get(range).endsBefore(key, length)) {
        range++;
      }
      if (range < ranges.size() && !ranges.get(range).startsAfter(key, length)) {
        for (int row = 0; leaf.position() < end; count++) {
          row += leaf.count();
          found.add(row);
        }
      }
      leaf.moveTo(end);
    }
    return count;
  }
}
