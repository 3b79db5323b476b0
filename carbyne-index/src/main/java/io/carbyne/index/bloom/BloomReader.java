package io.carbyne.index.bloom;

import io.carbyne.api.index.Condition;
import io.carbyne.api.index.IndexFile;
import io.carbyne.api.index.IndexReader;
import io.carbyne.index.ByteReader;
import io.carbyne.index.TableOfContents;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** Tests keys against every page's filter, with one read for each key and shelf. */
final class BloomReader implements IndexReader {
  /** With more keys than this, false positives would let most pages through. */
  private static final int MAX_KEYS = 1000;

  private record Page(int firstRow, int rowCount) {}

  private record Shelf(int column, int blockCount, long position, List<Page> pages) {}

  private final IndexFile file;
  private final List<Shelf> shelves = new ArrayList<>();

  BloomReader(IndexFile file) throws IOException {
    this.file = file;
    for (ByteReader in = TableOfContents.read(file, BloomProvider.VERSION); in.hasMore(); ) {
      Shelf shelf = new Shelf(in.count(), in.count(), in.number(), new ArrayList<>());
      for (int left = in.count(); left > 0; left--) {
        shelf.pages.add(new Page(in.count(), in.count()));
      }
      shelves.add(shelf);
    }
  }

  @Override
  public long retainedBytes() {
    return shelves.stream().mapToLong(shelf -> 96 + 32L * shelf.pages.size()).sum();
  }

  @Override
  public Answer search(List<Condition> conditions, Rows found) throws IOException {
    Condition.In in = (Condition.In) conditions.get(0);
    if (in.keys().size() > MAX_KEYS) {
      return Answer.TOO_MANY;
    }
    long[] hashes = in.keys().stream().mapToLong(SplitBlock::hash).toArray();
    for (Shelf shelf : shelves) {
      if (shelf.column == in.column()) {
        passingPages(shelf, hashes).stream()
            .mapToObj(shelf.pages::get)
            .forEach(page -> found.addRange(page.firstRow, page.firstRow + page.rowCount));
      }
    }
    return Answer.CANDIDATES;
  }

  private BitSet passingPages(Shelf shelf, long[] hashes) throws IOException {
    int pages = shelf.pages.size();
    int stride = pages * SplitBlock.BYTES;
    BitSet passing = new BitSet(pages);
    for (int i = 0; i < hashes.length && passing.nextClearBit(0) < pages; i++) {
      long block = SplitBlock.block(hashes[i], shelf.blockCount);
      ByteBuffer blocks = file.read(shelf.position + block * stride, stride);
      for (int page = 0; page < pages; page++) {
        if (passes(hashes[i], blocks, page * SplitBlock.BYTES)) {
          passing.set(page);
        }
      }
    }
    return passing;
  }

  private static boolean passes(long hash, ByteBuffer blocks, int at) {
    for (int word = 0; word < SplitBlock.WORDS; word++) {
      if ((blocks.getInt(at + word * Integer.BYTES) & SplitBlock.bit(hash, word)) == 0) {
        return false;
      }
    }
    return true;
  }
}
