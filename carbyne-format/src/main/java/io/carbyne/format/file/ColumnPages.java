package io.carbyne.format.file;

import static java.util.Objects.requireNonNull;

import com.github.luben.zstd.Zstd;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.encoding.PageInput;
import io.carbyne.format.encoding.StoredDictionary;
import io.carbyne.format.filter.Statistics;
import io.carbyne.format.proto.ChunkProto;
import io.carbyne.format.proto.ColumnIndexProto;
import io.carbyne.format.proto.PageProto;
import io.carbyne.format.storage.ByteRange;
import io.carbyne.format.type.Layout;
import io.carbyne.format.vector.FlatBytesVector;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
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

  // What was fetched for a few rows: pages in outline, and whole stored pages by their offsets.
  private final Map<PageAddress, SparsePage> sparsePages = new HashMap<>();
  private final Map<Long, byte[]> fetchedPages = new HashMap<>();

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
    StoredDictionary ofChunk = dictionaryOf(chunk, address.blocklet);
    SparsePage sparse = sparsePages.get(address);
    PageInput in =
        sparse != null
            ? input(sparse.bytes(), page, ofChunk).reportingTo(sparse)
            : input(bytesOf(offset(chunk, address), page), page, ofChunk);
    return Page.open(in, requireNonNull(layout()), count, nulls > 0, ofChunk);
  }

  private @Nullable StoredDictionary dictionaryOf(ChunkProto chunk, int blocklet) {
    if (!chunk.hasDictionary()) {
      return null;
    }
    if (dictionary == null || dictionaryBlocklet != blocklet) {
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
      dictionaryBlocklet = blocklet;
    }
    return dictionary;
  }

  /**
   * Says what to fetch before some rows of a page are read: its outline or else the whole page, and
   * its dictionary. The bytes must be given to each part's consumer.
   */
  void planFetch(PageAddress address, Map<FilePart, Consumer<byte[]>> into) {
    if (index == null) {
      return;
    }
    ChunkProto chunk = index.getChunks(address.blocklet);
    PageProto page = chunk.getPages(address.page);
    if (page.getStatistics().getNullCount() == page.getStatistics().getValueCount()) {
      return;
    }
    if (chunk.hasDictionary()
        && !file.isCached(chunk.getOffset())
        && (dictionary == null || dictionaryBlocklet != address.blocklet)) {
      planWhole(chunk.getOffset(), chunk.getDictionary(), into);
    }
    long offset = offset(chunk, address);
    if (file.isCached(offset)) {
      return;
    }
    if (page.getOutlineLength() == 0 || page.getUncompressedLength() != 0) {
      planWhole(offset, page, into);
    } else {
      into.put(
          SparsePage.outlineOf(page),
          outline -> {
            metrics.bytesRead += outline.length;
            sparsePages.put(address, new SparsePage(file, offset, page.getLength(), outline));
          });
    }
  }

  private void planWhole(long offset, PageProto page, Map<FilePart, Consumer<byte[]>> into) {
    if (page.getLength() > 0) {
      into.put(
          new FilePart("the page", new ByteRange(offset, page.getLength()), page.getChecksum()),
          bytes -> fetchedPages.put(offset, bytes));
    }
  }

  /** The stored size of a page. */
  int storedBytes(PageAddress address) {
    return index == null ? 0 : index.getChunks(address.blocklet).getPages(address.page).getLength();
  }

  /** Returns the next holes that reading a row of a page would need, if it has only its outline. */
  List<SparsePage.Hole> holesFor(PageAddress address, int row) {
    SparsePage sparse = sparsePages.get(address);
    if (sparse == null || index == null) {
      return List.of();
    }
    requireSlots(address);
    ChunkProto chunk = index.getChunks(address.blocklet);
    PageProto page = chunk.getPages(address.page);
    StoredDictionary ofChunk = dictionaryOf(chunk, address.blocklet);
    HoleFinder finder = new HoleFinder(sparse);
    return finder.holesFor(
        () ->
            Page.open(
                input(sparse.bytes(), page, ofChunk).reportingTo(finder),
                requireNonNull(layout()),
                address.rows,
                page.getStatistics().getNullCount() > 0,
                ofChunk),
        row);
  }

  /** Forgets what {@link #planFetch} brought. */
  void dropFetched() {
    sparsePages.clear();
    fetchedPages.clear();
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
    // An empty page starts where the next does, and must not be given that page's bytes.
    byte[] bytes = page.getLength() == 0 ? null : fetchedPages.get(offset);
    if (bytes == null) {
      stored = file.read("the page", offset, page.getLength(), page.getChecksum(), stored);
      bytes = stored;
    }
    metrics.bytesRead += page.getLength();
    int length = page.getUncompressedLength();
    if (length == 0) {
      return bytes;
    }
    if (Zstd.decompressedSize(bytes, 0, page.getLength()) != length) {
      throw wrongLength(offset);
    }
    if (uncompressed.length < length) {
      uncompressed = new byte[length];
    }
    if (Zstd.decompressByteArray(uncompressed, 0, length, bytes, 0, page.getLength()) != length) {
      throw wrongLength(offset);
    }
    return uncompressed;
  }

  private CarbyneException wrongLength(long offset) {
    return file.damaged("the page at byte " + offset + " has the wrong length", null);
  }
}
