package io.carbyne.format.file;

import io.carbyne.format.filter.Statistics;
import io.carbyne.format.proto.PageProto;
import io.carbyne.format.storage.Checksums;
import io.carbyne.format.type.Layout;

/** A finished page that waits for its blocklet to be written. */
final class StoredPage {
  final byte[] bytes;
  final Statistics statistics;
  private final int uncompressedLength;
  private PageProto outline = PageProto.getDefaultInstance();

  StoredPage(byte[] bytes, int uncompressedLength, Statistics statistics) {
    this.bytes = bytes;
    this.uncompressedLength = uncompressedLength;
    this.statistics = statistics;
  }

  boolean isCompressed() {
    return uncompressedLength > 0;
  }

  /** Writes the page's outline, if it is worth one. */
  void writeOutline(Layout layout, FileOutput out) {
    byte[] written = OutlineWriter.outlineOf(this, layout);
    if (written.length > 0) {
      outline =
          PageProto.newBuilder()
              .setOutlineOffset(out.position())
              .setOutlineLength(written.length)
              .setOutlineChecksum(Checksums.of(written))
              .build();
      out.write(written);
    }
  }

  PageProto describe() {
    return outline.toBuilder()
        .setLength(bytes.length)
        .setChecksum(Checksums.of(bytes))
        .setUncompressedLength(uncompressedLength)
        .setStatistics(StatisticsCodec.encode(statistics))
        .build();
  }
}
