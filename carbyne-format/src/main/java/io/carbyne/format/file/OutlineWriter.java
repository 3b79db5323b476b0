package io.carbyne.format.file;

import com.google.protobuf.CodedOutputStream;
import io.carbyne.format.encoding.BulkBytes;
import io.carbyne.format.encoding.PageInput;
import io.carbyne.format.encoding.StoredDictionary;
import io.carbyne.format.storage.ByteRange;
import io.carbyne.format.storage.Checksums;
import io.carbyne.format.type.Layout;
import io.carbyne.format.type.Type;
import io.carbyne.format.vector.FlatBytesVector;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Makes a page's outline: a copy of the page in which each run of bulk bytes is replaced by a hole
 * with a checksum. {@link SparsePage} reads it.
 */
final class OutlineWriter implements BulkBytes {
  /** A smaller page costs little more to fetch than a part of it does. */
  private static final int MIN_PAGE_BYTES = 8 << 10;

  /** An outline may add at most one byte to the file for so many bytes of its page. */
  private static final int MIN_SHRINKAGE = 20;

  /** Packed blocks are never cut, and strings' bytes are cut into holes of this size. */
  private static final int MAX_HOLE_BYTES = 8 << 10;

  private static final int STRING_HOLE_BYTES = 2 << 10;

  private final List<ByteRange> holes = new ArrayList<>();

  private OutlineWriter() {}

  /** Returns no bytes if the page is not worth an outline, or cannot be read in parts. */
  static byte[] outlineOf(StoredPage page, Layout layout) {
    if (page.isCompressed() || page.bytes.length < MIN_PAGE_BYTES) {
      return new byte[0];
    }
    OutlineWriter writer = new OutlineWriter();
    // Opening a page reads no entry of its dictionary, so an empty one will do.
    StoredDictionary dictionary = new StoredDictionary(new FlatBytesVector(Type.BINARY));
    Page.open(
        new PageInput(page.bytes, page.bytes.length, Long.MAX_VALUE, dictionary)
            .reportingTo(writer),
        layout,
        Math.toIntExact(page.statistics.valueCount()),
        page.statistics.nullCount() > 0,
        dictionary);
    byte[] outline = writer.write(page.bytes);
    return outline.length <= page.bytes.length / MIN_SHRINKAGE ? outline : new byte[0];
  }

  @Override
  public void skipped(int from, int to) {
    int step = to - from <= MAX_HOLE_BYTES ? MAX_HOLE_BYTES : STRING_HOLE_BYTES;
    for (long at = from; at < to; at += step) {
      holes.add(new ByteRange(at, (int) Math.min(step, to - at)));
    }
  }

  /** What is needed to open the page stays in the outline. */
  @Override
  public void require(int from, int to) {
    holes.removeIf(hole -> hole.position() < to && from < hole.end());
  }

  private byte[] write(byte[] page) {
    ByteArrayOutputStream outline = new ByteArrayOutputStream();
    CodedOutputStream out = CodedOutputStream.newInstance(outline);
    try {
      int done = 0;
      for (ByteRange hole : holes) {
        int start = (int) hole.position();
        out.writeByteArrayNoTag(Arrays.copyOfRange(page, done, start));
        out.writeUInt32NoTag(hole.length());
        out.writeFixed32NoTag(Checksums.of(page, start, hole.length()));
        done = (int) hole.end();
      }
      out.writeByteArrayNoTag(Arrays.copyOfRange(page, done, page.length));
      out.flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return outline.toByteArray();
  }
}
