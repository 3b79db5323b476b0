package io.carbyne.index.bloom;

import io.carbyne.api.index.IndexSource;
import io.carbyne.api.index.Key;
import io.carbyne.index.ByteWriter;
import io.carbyne.index.CountingOutput;
import io.carbyne.index.TableOfContents;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Builds a Bloom filter for each page. The filters of one column that have the same size form a
 * group, called a shelf. A shelf is stored with its filters' blocks interleaved, so that one read
 * tests a key against all its pages.
 */
final class BloomWriter implements IndexSource.RowConsumer {
  private static final long MAX_BYTES_HELD = 64 << 20;

  private record Shelf(int column, int blockCount) {}

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record PageFilter(int firstRow, int rowCount, int[] words) {}

  private final CountingOutput out;
  private final double keysPerBlock;
  private final long maxBytesHeld;
  private final List<HashSet64> hashes;
  private final Map<Shelf, List<PageFilter>> shelves = new LinkedHashMap<>();
  private final ByteWriter contents = new ByteWriter();
  private long bytesHeld;
  private int pageStart;

  BloomWriter(int columnCount, double falsePositiveRate, long memoryBytes, OutputStream out) {
    this.out = new CountingOutput(out);
    this.keysPerBlock = SplitBlock.keysPerBlock(falsePositiveRate);
    this.maxBytesHeld = Math.min(MAX_BYTES_HELD, memoryBytes);
    this.hashes = Stream.generate(HashSet64::new).limit(columnCount).toList();
  }

  @Override
  public void accept(IndexSource.Row row) throws IOException {
    if (row.startsPage()) {
      endPage(row.number());
    }
    for (int column = 0; column < hashes.size(); column++) {
      Key key = row.get(column);
      if (key != null) {
        hashes.get(column).add(SplitBlock.hash(key));
      }
    }
  }

  private void endPage(int end) throws IOException {
    for (int column = 0; column < hashes.size(); column++) {
      HashSet64 distinct = hashes.get(column);
      if (distinct.size() > 0) {
        int blockCount = blockCount(distinct.size());
        int[] words = new int[blockCount * SplitBlock.WORDS];
        distinct.drain(
            hash -> {
              int first = SplitBlock.block(hash, blockCount) * SplitBlock.WORDS;
              for (int word = 0; word < SplitBlock.WORDS; word++) {
                words[first + word] |= SplitBlock.bit(hash, word);
              }
            });
        shelves
            .computeIfAbsent(new Shelf(column, blockCount), shelf -> new ArrayList<>())
            .add(new PageFilter(pageStart, end - pageStart, words));
        bytesHeld += (long) blockCount * SplitBlock.BYTES;
      }
    }
    pageStart = end;
    if (bytesHeld >= maxBytesHeld) {
      writeShelves();
    }
  }

  /**
   * Returns the filter's size, rounded up to three significant bits so that similar pages share a
   * shelf.
   */
  private int blockCount(int keys) {
    int needed = (int) Math.ceil(keys / keysPerBlock);
    int step = Math.max(1, Integer.highestOneBit(needed) / 4);
    return (needed + step - 1) / step * step;
  }

  private void writeShelves() throws IOException {
    for (Map.Entry<Shelf, List<PageFilter>> entry : shelves.entrySet()) {
      Shelf shelf = entry.getKey();
      List<PageFilter> pages = entry.getValue();
      contents
          .number(shelf.column)
          .number(shelf.blockCount)
          .number(out.position())
          .number(pages.size());
      pages.forEach(page -> contents.number(page.firstRow).number(page.rowCount));
      ByteBuffer blocks = ByteBuffer.allocate(pages.size() * SplitBlock.BYTES);
      for (int block = 0; block < shelf.blockCount; block++) {
        IntBuffer words = blocks.asIntBuffer();
        for (PageFilter page : pages) {
          words.put(page.words, block * SplitBlock.WORDS, SplitBlock.WORDS);
        }
        out.write(blocks.array());
      }
    }
    shelves.clear();
    bytesHeld = 0;
  }

  void finish(int rowCount) throws IOException {
    endPage(rowCount);
    writeShelves();
    TableOfContents.write(contents, BloomProvider.VERSION, out);
  }
}
