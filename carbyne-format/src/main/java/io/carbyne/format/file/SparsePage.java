package io.carbyne.format.file;

import com.google.protobuf.CodedInputStream;
import io.carbyne.format.encoding.BulkBytes;
import io.carbyne.format.proto.PageProto;
import io.carbyne.format.storage.ByteRange;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;

/**
 * A page that is known by its outline, and whose holes are filled as its values are needed. Each
 * hole has its own checksum, so no byte is used unchecked.
 */
final class SparsePage implements BulkBytes {
  private final CheckedFile file;
  private final long offset;
  private final byte[] bytes;

  /** The holes that are still empty, by where they start in the page. */
  private final NavigableMap<Integer, Hole> empty = new TreeMap<>();

  /** Some bytes of the page that its outline leaves out. */
  final class Hole {
    private final int start;
    private final int length;
    private final int checksum;

    private Hole(int start, int length, int checksum) {
      this.start = start;
      this.length = length;
      this.checksum = checksum;
    }

    FilePart part() {
      return new FilePart("a part of the page", new ByteRange(offset + start, length), checksum);
    }

    void fill(byte[] content) {
      System.arraycopy(content, 0, bytes, start, length);
      empty.remove(start);
    }
  }

  /** Where a page's outline lies. */
  static FilePart outlineOf(PageProto page) {
    return new FilePart(
        "the outline",
        new ByteRange(page.getOutlineOffset(), page.getOutlineLength()),
        page.getOutlineChecksum());
  }

  SparsePage(CheckedFile file, long offset, int length, byte[] outline) {
    this.file = file;
    this.offset = offset;
    this.bytes = new byte[length];
    CodedInputStream in = CodedInputStream.newInstance(outline);
    try {
      int at = copyKept(in, 0);
      while (!in.isAtEnd()) {
        Hole hole = new Hole(at, in.readUInt32(), in.readFixed32());
        Objects.checkFromIndexSize(at, hole.length, length);
        empty.put(at, hole);
        at = copyKept(in, at + hole.length);
      }
      if (at != length) {
        throw new IOException("it ends early");
      }
    } catch (IOException e) {
      throw file.damaged("the outline of the page at byte " + offset + " cannot be parsed", e);
    }
  }

  private int copyKept(CodedInputStream in, int at) throws IOException {
    byte[] kept = in.readByteArray();
    System.arraycopy(kept, 0, bytes, at, kept.length);
    return at + kept.length;
  }

  /** The page, with zeros in the holes that are still empty. */
  byte[] bytes() {
    return bytes;
  }

  /** The empty holes that overlap some bytes of the page. */
  List<Hole> holesIn(int from, int to) {
    if (from >= to) {
      return List.of();
    }
    Map.Entry<Integer, Hole> before = empty.floorEntry(from);
    int first =
        before != null && before.getKey() + before.getValue().length > from
            ? before.getKey()
            : from;
    return List.copyOf(empty.subMap(first, to).values());
  }

  /** Fetches at once what {@link SparseReads} did not foresee. */
  @Override
  public void require(int from, int to) {
    fill(file, holesIn(from, to));
  }

  /** Fetches holes of any of a file's pages at the same time. */
  static void fill(CheckedFile file, List<Hole> holes) {
    List<byte[]> contents = file.readAll(holes.stream().map(Hole::part).toList());
    for (int i = 0; i < holes.size(); i++) {
      holes.get(i).fill(contents.get(i));
    }
  }
}
