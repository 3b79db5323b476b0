package io.carbyne.index.bitmap;

import io.carbyne.index.ByteReader;
import io.carbyne.index.ByteWriter;
import org.roaringbitmap.RoaringBitmap;

/** The rows of one term while a stripe is built, stored as the gaps between them. */
final class Postings {
  private final ByteWriter gaps = new ByteWriter();
  private int lastRow = -1;

  boolean endsWith(int row) {
    return row == lastRow;
  }

  /**
   * Adds a row, which must not precede the last one. Returns the number of bytes that this added.
   */
  int add(int row) {
    if (row == lastRow) {
      return 0;
    }
    int before = gaps.size();
    gaps.number((long) row - lastRow);
    lastRow = row;
    return gaps.size() - before;
  }

  RoaringBitmap toBitmap() {
    RoaringBitmap rows = new RoaringBitmap();
    int row = -1;
    for (ByteReader in = gaps.reader(); in.hasMore(); ) {
      row += in.count();
      rows.add(row);
    }
    rows.runOptimize();
    return rows;
  }
}
