package io.carbyne.index.lookup;

import io.carbyne.api.index.IndexSource;
import io.carbyne.api.index.Key;
import io.carbyne.index.ByteWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Writes one column's leaves. A leaf is a sequence of entries. Each entry has the length of the
 * prefix that its key shares with the previous key, the rest of the key, and the gaps between its
 * rows. A key with many rows takes several entries.
 */
final class LeafWriter implements IndexSource.KeyConsumer {
  private static final int LEAF_BYTES = 8 << 10;
  private static final int ENTRY_BYTES = 2 << 10;

  private final OutputStream out;
  private final ByteWriter directory = new ByteWriter();
  private final ByteWriter leaf = new ByteWriter();
  private final ByteWriter gaps = new ByteWriter();
  private @Nullable Key key;
  private byte[] entryKey = {};
  private byte[] writtenKey = {};
  private int lastRow;
  private int leafRows;
  private int count;

  LeafWriter(OutputStream out) {
    this.out = out;
  }

  @Override
  public void accept(Key next, int row) throws IOException {
    if (!next.equals(key)) {
      endEntry();
      key = next;
      entryKey = KeyRange.truncate(next);
    } else if (gaps.size() >= ENTRY_BYTES) {
      endEntry();
    }
    gaps.number(row - lastRow);
    lastRow = row;
    leafRows++;
  }

  private void endEntry() throws IOException {
    if (gaps.size() == 0) {
      return;
    }
    int mismatch = Arrays.mismatch(writtenKey, entryKey);
    int shared = mismatch < 0 ? entryKey.length : mismatch;
    if (leaf.size() == 0) {
      // The directory records the shortest prefix that sorts above the previous leaf's keys, and
      // whether the previous leaf's last key continues in this leaf.
      directory
          .bytes(entryKey, 0, Math.min(entryKey.length, shared + 1))
          .number(mismatch < 0 ? 1 : 0);
      shared = 0;
    }
    leaf.number(shared).bytes(entryKey, shared, entryKey.length).bytes(gaps);
    writtenKey = entryKey;
    gaps.clear();
    lastRow = 0;
    if (leaf.size() >= LEAF_BYTES) {
      endLeaf();
    }
  }

  private void endLeaf() throws IOException {
    if (leaf.size() > 0) {
      directory.number(leaf.size()).number(leafRows);
      leaf.writeTo(out);
      leaf.clear();
      leafRows = 0;
      count++;
    }
  }

  int count() {
    return count;
  }

  /** Returns the directory of the leaves, which is to follow them. */
  ByteWriter finish() throws IOException {
    endEntry();
    endLeaf();
    return directory;
  }
}
