package io.carbyne.format.file;

import io.carbyne.format.filter.Statistics;
import io.carbyne.format.proto.ChunkProto;
import io.carbyne.format.proto.ColumnIndexProto;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Layout;
import io.carbyne.format.vector.FlatBytesVector;
import io.carbyne.format.vector.Vector;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Groups one field's pages into chunks, and records the chunks in the field's column index. */
final class ColumnWriter {
  /** The approximate memory used by a page's statistics and description. */
  private static final int PAGE_OVERHEAD_BYTES = 256;

  private final Field field;
  private final PageEncoder encoder;
  private final ChunkPieces pieces;
  private final List<StoredPage> pages = new ArrayList<>();
  private final ByteArrayOutputStream index = new ByteArrayOutputStream();
  private @Nullable ChunkDictionary growingDictionary;
  private @Nullable StoredPage dictionaryPage;
  private long pageBytes;

  ColumnWriter(Field field, PageEncoder encoder) {
    this.field = field;
    this.encoder = encoder;
    this.pieces = new ChunkPieces(encoder);
    ColumnIndexProto.Layout layout =
        switch (field.type().layout()) {
          case INTEGRAL -> ColumnIndexProto.Layout.INTEGRAL;
          case FLOAT_BITS -> ColumnIndexProto.Layout.FLOAT_BITS;
          case DOUBLE_BITS -> ColumnIndexProto.Layout.DOUBLE_BITS;
          case BYTES -> ColumnIndexProto.Layout.BYTES;
          case WIDE_DECIMAL -> ColumnIndexProto.Layout.WIDE_DECIMAL;
          case LIST -> ColumnIndexProto.Layout.LIST;
          case STRUCT -> ColumnIndexProto.Layout.STRUCT;
        };
    index.writeBytes(ColumnIndexProto.newBuilder().setLayout(layout).build().toByteArray());
  }

  int fieldId() {
    return field.id();
  }

  void addPage(Vector vector) {
    if (field.type().layout() == Layout.BYTES && pages.isEmpty() && growingDictionary == null) {
      growingDictionary = new ChunkDictionary();
    }
    if (growingDictionary == null || !growingDictionary.add((FlatBytesVector) vector)) {
      finishDictionary();
      StoredPage page =
          field.type().layout() == Layout.BYTES && dictionaryPage == null
              ? pieces.encode((FlatBytesVector) vector, pages.isEmpty())
              : encoder.encode(vector);
      pages.add(page);
      pageBytes += page.bytes.length + PAGE_OVERHEAD_BYTES;
    }
  }

  private void finishDictionary() {
    if (growingDictionary != null) {
      dictionaryPage = growingDictionary.finish(encoder, pieces, pages);
      growingDictionary = null;
      pageBytes = pages.stream().mapToLong(page -> page.bytes.length + PAGE_OVERHEAD_BYTES).sum();
      pageBytes += dictionaryPage == null ? 0 : dictionaryPage.bytes.length;
    }
  }

  /** The memory held for the chunk so far. */
  long heldBytes() {
    return growingDictionary == null ? pageBytes : growingDictionary.retainedBytes();
  }

  /** Estimates the stored size of the chunk so far. */
  long estimatedBytes() {
    return growingDictionary == null
        ? pageBytes - (long) PAGE_OVERHEAD_BYTES * pages.size()
        : growingDictionary.estimatedBytes();
  }

  /** Writes the outline of one of the chunk's pages. No page may be added after that. */
  void writeOutline(int page, FileOutput out) {
    finishDictionary();
    pages.get(page).writeOutline(field.type().layout(), out);
  }

  BlockletSummary.Column writeChunk(FileOutput out) {
    finishDictionary();
    if (dictionaryPage == null) {
      dictionaryPage = pieces.finish();
    }
    ChunkProto.Builder chunk = ChunkProto.newBuilder().setOffset(out.position());
    if (dictionaryPage != null) {
      out.write(dictionaryPage.bytes);
      chunk.setDictionary(dictionaryPage.describe());
    }
    Statistics statistics = Statistics.EMPTY;
    for (StoredPage page : pages) {
      out.write(page.bytes);
      chunk.addPages(page.describe());
      statistics = statistics.merge(page.statistics);
    }
    chunk.setStatistics(StatisticsCodec.encode(statistics));
    // Concatenated protobuf messages parse as one merged message, and their bytes take far less
    // memory than their objects.
    index.writeBytes(ColumnIndexProto.newBuilder().addChunks(chunk).build().toByteArray());
    pages.clear();
    dictionaryPage = null;
    pageBytes = 0;
    return new BlockletSummary.Column(statistics, out.position() - chunk.getOffset());
  }

  byte[] index() {
    return index.toByteArray();
  }
}
