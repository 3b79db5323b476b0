package io.carbyne.format.file;

import com.github.luben.zstd.Zstd;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.encoding.LongStream;
import io.carbyne.format.encoding.PageInput;
import io.carbyne.format.encoding.StoredDictionary;
import io.carbyne.format.filter.Statistics;
import io.carbyne.format.proto.ChunkProto;
import io.carbyne.format.proto.ColumnIndexProto;
import io.carbyne.format.proto.PageProto;
import io.carbyne.format.storage.ByteRange;
import io.carbyne.format.type.Layout;
import io.carbyne.format.vector.FlatBytesVector;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One field's pages in a file. The last page stays open, so that a filter and the projection read
 * it once. A field that the file lacks is null in every row.
 */
final class ColumnPages {
  private final CheckedFile file;
  private final @Nullable ColumnIndexProto index;
  private final ScanMetrics metrics;
  private byte[] stored = {};
  private byte[] uncompressed = {};
  private @Nullable PageAddress openAddress;
  private Page openPage = Page.ALL_NULL;
  private @Nullable StoredDictionary dictionary;
  private int dictionaryBlocklet;
  private int announcedDictionary = -1;

  /**
   * Identifies one page, in whichever column.
   *
   * @param rows the number of values in the page, which for a list's child is the number of entries
   */
  record PageAddress(int blocklet, int page, int firstRow, int rows) {
    /** Returns the address of the same page in the children of a list that has these offsets. */
    PageAddress ofEntries(int[] offsets) {
      return new PageAddress(blocklet, page, firstRow, offsets[rows]);
    }
  }

  ColumnPages(CheckedFile file, @Nullable ColumnIndexProto index, ScanMetrics metrics) {
    this.file = file;
    this.index = index;
    this.metrics = metrics;
  }

  /** Null if the file lacks the field. */
  @Nullable Layout layout() {
    return index == null ? null : Layout.valueOf(index.getLayout().name());
  }

  Statistics statistics(int blocklet) {
    return index == null
        ? Statistics.allNull(1)
        : StatisticsCodec.decode(index.getChunks(blocklet).getStatistics());
  }

  Statistics statistics(PageAddress address) {
    return index == null
        ? Statistics.allNull(address.rows)
        : StatisticsCodec.decode(
            index.getChunks(address.blocklet).getPages(address.page).getStatistics());
  }

  /** The page is valid until another is opened. */
  Page open(PageAddress address) {
    if (index != null && !address.equals(openAddress)) {
      openAddress = null;
      openPage = read(index.getChunks(address.blocklet), address);
      openAddress = address;
    }
    return openPage;
  }

  /** Returns the offset of each list's entries in the child's page, followed by their total. */
  int[] listOffsets(PageAddress address, ColumnPages child) {
    Page page = open(address);
    if (page.allNull()) {
      return new int[address.rows + 1];
    }
    int[] offsets = page.longs().decodeOffsets();
    // The count is validated before any memory is allocated for that many entries.
    child.requireSlots(address.ofEntries(offsets));
    return offsets;
  }

  private void requireSlots(PageAddress address) {
    long slots =
        index == null
            ? 0
            : index
                .getChunks(address.blocklet)
                .getPages(address.page)
                .getStatistics()
                .getValueCount();
    if (slots != address.rows) {
      throw file.damaged(
          "a page has %s values where %s are due".formatted(slots, address.rows), null);
    }
  }

  /** Releases the open page, and of a dictionary that the next page cannot use. */
  void moveTo(PageAddress next) {
    openAddress = null;
    openPage = Page.ALL_NULL;
    if (dictionaryBlocklet != next.blocklet) {
      dictionary = null;
    }
  }

  /**
   * Returns the byte ranges that opening a page will read, for prefetching. A chunk's dictionary is
   * included only once.
   */
  List<ByteRange> announce(PageAddress address) {
    if (index == null) {
      return List.of();
    }
    ChunkProto chunk = index.getChunks(address.blocklet);
    PageProto page = chunk.getPages(address.page);
    if (page.getStatistics().getNullCount() == page.getStatistics().getValueCount()
        || file.isCached(offset(chunk, address))) {
      return List.of();
    }
    ByteRange range = new ByteRange(offset(chunk, address), page.getLength());
    if (!chunk.hasDictionary()
        || announcedDictionary >= address.blocklet
        || file.isCached(chunk.getOffset())) {
      return List.of(range);
    }
    announcedDictionary = address.blocklet;
    return List.of(new ByteRange(chunk.getOffset(), chunk.getDictionary().getLength()), range);
  }

  private static long offset(ChunkProto chunk, PageAddress address) {
    long offset = chunk.getOffset() + chunk.getDictionary().getLength();
    for (int before = 0; before < address.page; before++) {
      offset += chunk.getPages(before).getLength();
    }
    return offset;
  }

  long retainedBytes() {
    return (long) stored.length + uncompressed.length;
  }

  void releaseBuffers() {
    stored = new byte[0];
    uncompressed = new byte[0];
  }

  private Page read(ChunkProto chunk, PageAddress address) {
    PageProto page = chunk.getPages(address.page);
    requireSlots(address);
    int count = address.rows;
    long nulls = page.getStatistics().getNullCount();
    if (nulls == count) {
      return Page.ALL_NULL;
    }
    if (chunk.hasDictionary() && (dictionary == null || dictionaryBlocklet != address.blocklet)) {
      PageProto entries = chunk.getDictionary();
      int size = Math.toIntExact(entries.getStatistics().getValueCount());
      FlatBytesVector decoded =
          file.cached(
              chunk.getOffset(),
              FlatBytesVector.class,
              () ->
                  input(fetch(chunk.getOffset(), entries), entries, null)
                      .readBytes(size)
                      .decodeAll(),
              FlatBytesVector::retainedBytes);
      dictionary = new StoredDictionary(decoded);
      dictionaryBlocklet = address.blocklet;
    }
    StoredDictionary ofChunk = chunk.hasDictionary() ? dictionary : null;
    PageInput in = input(bytesOf(offset(chunk, address), page), page, ofChunk);
    LongStream presence = nulls > 0 ? in.readLongs(count) : null;
    Layout layout = layout();
    if (layout == Layout.STRUCT) {
      return new Page(false, presence, null, null, null);
    }
    if (layout != null && !layout.isBytes()) {
      return new Page(false, presence, in.readLongs(count), null, null);
    }
    if (layout == Layout.WIDE_DECIMAL) {
      return new Page(false, presence, null, in.readWideDecimals(count), null);
    }
    return ofChunk != null && in.readChunkDictionaryMark()
        ? new Page(false, presence, in.readLongs(count), null, ofChunk.entries())
        : new Page(false, presence, null, in.readBytes(count), null);
  }

  private static PageInput input(
      byte[] bytes, PageProto page, @Nullable StoredDictionary dictionary) {
    int length =
        page.getUncompressedLength() == 0 ? page.getLength() : page.getUncompressedLength();
    return new PageInput(bytes, length, page.getStatistics().getPlainBytes(), dictionary);
  }

  private byte[] bytesOf(long offset, PageProto page) {
    if (file.cache() == ReadCache.NONE) {
      return fetch(offset, page);
    }
    return file.cached(
        offset,
        byte[].class,
        () -> {
          // The cache keeps the buffer, so the buffer must be exactly the page's size and must
          // never be reused.
          releaseBuffers();
          byte[] bytes = fetch(offset, page);
          releaseBuffers();
          return bytes;
        },
        bytes -> bytes.length);
  }

  /** The page's bytes, at the start of a buffer that the next call overwrites. */
  @SuppressWarnings("deprecation") // Hive's zstd-jni lacks getFrameContentSize.
  private byte[] fetch(long offset, PageProto page) {
    stored = file.read("the page", offset, page.getLength(), page.getChecksum(), stored);
    metrics.bytesRead += page.getLength();
    int length = page.getUncompressedLength();
    if (length == 0) {
      return stored;
    }
    if (Zstd.decompressedSize(stored, 0, page.getLength()) != length) {
      throw wrongLength(offset);
    }
    if (uncompressed.length < length) {
      uncompressed = new byte[length];
    }
    if (Zstd.decompressByteArray(uncompressed, 0, length, stored, 0, page.getLength()) != length) {
      throw wrongLength(offset);
    }
    return uncompressed;
  }

  private CarbyneException wrongLength(long offset) {
    return file.damaged("the page at byte " + offset + " has the wrong length", null);
  }
}
