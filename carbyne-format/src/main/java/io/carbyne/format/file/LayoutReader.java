package io.carbyne.format.file;

import io.carbyne.format.file.ColumnPages.PageAddress;
import io.carbyne.format.proto.BlockletProto;
import io.carbyne.format.proto.ChunkProto;
import io.carbyne.format.proto.ColumnIndexProto;
import io.carbyne.format.proto.PageProto;
import io.carbyne.format.storage.FileLayout;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Layout;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/** Opens every page of a file to see how it is encoded, which also checks every checksum. */
final class LayoutReader {
  private final CheckedFile file;
  private final Footer footer;
  private final List<FileLayout.Column> columns = new ArrayList<>();
  private final List<FilePart> outlines = new ArrayList<>();
  private final long[] blockletBytes;

  LayoutReader(CheckedFile file, Footer footer) {
    this.file = file;
    this.footer = footer;
    this.blockletBytes = new long[footer.blocklets().size()];
  }

  FileLayout read() {
    List<PageAddress> addresses = new ArrayList<>();
    for (int i = 0; i < blockletBytes.length; i++) {
      BlockletProto blocklet = footer.blocklets().get(i);
      for (int page = 0; page < blocklet.getPageRowsCount(); page++) {
        addresses.add(new PageAddress(i, page, 0, blocklet.getPageRows(page)));
      }
    }
    footer.schema(file).fields().forEach(field -> add(field, field.name(), addresses));
    file.readAll(outlines);
    List<FileLayout.Blocklet> blocklets = new ArrayList<>();
    for (int i = 0; i < blockletBytes.length; i++) {
      List<Integer> pages = footer.blocklets().get(i).getPageRowsList();
      int rows = pages.stream().mapToInt(Integer::intValue).sum();
      blocklets.add(new FileLayout.Blocklet(rows, pages.size(), blockletBytes[i]));
    }
    return new FileLayout(FileFormat.VERSION, blocklets, columns);
  }

  private void add(Field field, String path, List<PageAddress> addresses) {
    ColumnIndexProto index = Objects.requireNonNull(footer.readIndex(file, field.id()), path);
    ColumnPages pages = new ColumnPages(file, index, new ScanMetrics());
    ColumnPages entries =
        field.type().layout() == Layout.LIST ? pagesOf(field.type().children().get(0)) : null;
    Map<String, Integer> encodings = new TreeMap<>();
    List<PageAddress> inner = new ArrayList<>();
    for (PageAddress address : addresses) {
      PageProto page = index.getChunks(address.blocklet()).getPages(address.page());
      String stack = pages.open(address).describe();
      if (page.getOutlineLength() > 0) {
        outlines.add(SparsePage.outlineOf(page));
      }
      encodings.merge(page.getUncompressedLength() > 0 ? stack + "+zstd" : stack, 1, Integer::sum);
      inner.add(entries == null ? address : address.ofEntries(pages.listOffsets(address, entries)));
    }
    long stored = 0;
    long plain = 0;
    long nulls = 0;
    for (int blocklet = 0; blocklet < blockletBytes.length; blocklet++) {
      ChunkProto chunk = index.getChunks(blocklet);
      long chunkBytes =
          chunk.getDictionary().getLength()
              + chunk.getPagesList().stream().mapToLong(PageProto::getLength).sum();
      blockletBytes[blocklet] += chunkBytes;
      stored += chunkBytes;
      plain += chunk.getStatistics().getPlainBytes();
      nulls += chunk.getStatistics().getNullCount();
    }
    String type = field.type().toString();
    columns.add(new FileLayout.Column(field.id(), path, type, stored, plain, nulls, encodings));
    field.type().children().forEach(child -> add(child, path + "." + child.name(), inner));
  }

  private ColumnPages pagesOf(Field field) {
    return new ColumnPages(file, footer.readIndex(file, field.id()), new ScanMetrics());
  }
}
