package io.carbyne.format.file;

import io.carbyne.format.proto.BlockletProto;
import io.carbyne.format.proto.ChunkProto;
import io.carbyne.format.proto.ColumnIndexProto;
import io.carbyne.format.proto.PageProto;
import io.carbyne.format.proto.StatisticsProto;
import io.carbyne.format.type.Layout;
import java.util.List;

/**
 * Checks that the numbers in a column index are consistent with each other and with the file. They
 * decide how much memory is allocated for a page, and a valid checksum does not prove that the
 * writer was correct.
 */
record ColumnIndexValidator(CheckedFile file, List<BlockletProto> blocklets) {
  private static final int MAX_DICTIONARY_ENTRIES = 1 << 16;
  static final int MAX_DICTIONARY_BYTES = 2 << 20;

  ColumnIndexProto checked(ColumnIndexProto index) {
    require(index.getChunksCount() == blocklets.size(), "a chunk for each blocklet");
    Layout layout = Layout.valueOf(index.getLayout().name());
    for (int i = 0; i < blocklets.size(); i++) {
      ChunkProto chunk = index.getChunks(i);
      require(chunk.getPagesCount() == blocklets.get(i).getPageRowsCount(), "all of its pages");
      checkPlace(chunk);
      checkStatistics(chunk, layout);
      if (chunk.hasDictionary()) {
        checkDictionary(chunk.getDictionary().getStatistics(), layout);
      }
    }
    return index;
  }

  private void checkPlace(ChunkProto chunk) {
    long length = Integer.toUnsignedLong(chunk.getDictionary().getLength());
    for (PageProto page : chunk.getPagesList()) {
      length += Integer.toUnsignedLong(page.getLength());
    }
    require(
        chunk.getOffset() >= 0 && chunk.getOffset() <= file.length() - length,
        "pages that lie inside the file");
  }

  private void checkStatistics(ChunkProto chunk, Layout layout) {
    StatisticsProto total = chunk.getStatistics();
    boolean fit = StatisticsCodec.fits(total, layout);
    long slots = 0;
    long nulls = 0;
    long bytes = 0;
    for (PageProto page : chunk.getPagesList()) {
      StatisticsProto part = page.getStatistics();
      fit &= StatisticsCodec.fits(part, layout);
      slots = Math.addExact(slots, part.getValueCount());
      nulls = Math.addExact(nulls, part.getNullCount());
      bytes = Math.addExact(bytes, part.getPlainBytes());
    }
    require(fit, "statistics that suit its layout");
    require(
        slots == total.getValueCount()
            && nulls == total.getNullCount()
            && bytes == total.getPlainBytes(),
        "pages that add up to their chunk");
  }

  private void checkDictionary(StatisticsProto entries, Layout layout) {
    require(
        layout == Layout.BYTES
            && StatisticsCodec.fits(entries, layout)
            && entries.getValueCount() > 0
            && entries.getValueCount() <= MAX_DICTIONARY_ENTRIES
            && entries.getPlainBytes() <= MAX_DICTIONARY_BYTES,
        "a dictionary within the limits");
  }

  private void require(boolean holds, String what) {
    if (!holds) {
      throw file.damaged("a column index does not have " + what, null);
    }
  }
}
