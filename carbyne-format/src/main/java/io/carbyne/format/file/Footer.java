package io.carbyne.format.file;

import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import io.carbyne.format.encoding.Encoding;
import io.carbyne.format.proto.BlockletProto;
import io.carbyne.format.proto.ColumnIndexProto;
import io.carbyne.format.proto.FooterProto;
import io.carbyne.format.proto.SchemaProto;
import io.carbyne.format.storage.ByteRange;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Schema;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A data file's validated header and footer: its schema, its blocklets, and the location of each
 * column's index.
 */
final class Footer {
  // How much to prefetch from each end of the file. It is usually enough for the header, and for
  // the footer with the column indexes.
  private static final int HEAD_BYTES = 8 << 10;
  private static final int MIN_TAIL_BYTES = 32 << 10;
  private static final int MAX_TAIL_BYTES = 1 << 20;
  private static final int FILE_BYTES_PER_TAIL_BYTE = 600;

  /** A parsed message uses about this many times its stored size in memory. */
  private static final int PARSED_SIZE = 8;

  private final int checksum;
  private final FooterProto proto;
  private final byte[] header;

  /**
   * Sorted longs, each with a field's id in its high half and the field's position in the footer's
   * lists in its low half.
   */
  private final long[] idsAndPositions;

  private final long[] indexOffsets;

  static Footer of(CheckedFile file) {
    return file.cached(
        file.length(),
        Footer.class,
        () -> new Footer(file),
        footer -> footer.header.length + (long) PARSED_SIZE * footer.proto.getSerializedSize());
  }

  private Footer(CheckedFile file) {
    prefetchEnds(file);
    checkPreamble(file);
    long trailerOffset = file.length() - FileFormat.TRAILER_BYTES;
    ByteBuffer trailer =
        trailerOffset < FileFormat.PREAMBLE_BYTES
            ? null
            : FileFormat.littleEndian(file.read(trailerOffset, FileFormat.TRAILER_BYTES));
    if (trailer == null || trailer.getInt(8) != FileFormat.MAGIC) {
      throw file.damaged("its end is missing, so it was probably cut short", null);
    }
    int length = trailer.getInt(0);
    checksum = trailer.getInt(4);
    file.checkIfLarge("the footer", trailerOffset - length, length, checksum);
    proto = file.read("the footer", trailerOffset - length, length, checksum, FooterProto.parser());
    header =
        file.read("the header", 0, proto.getHeaderLength(), proto.getHeaderChecksum(), new byte[0]);

    List<String> unknown = new ArrayList<>(proto.getEncodingsList());
    for (Encoding known : Encoding.values()) {
      unknown.remove(known.name());
    }
    unknown.addAll(proto.getRequiredFeaturesList());
    if (!unknown.isEmpty()) {
      throw tooNew(file, "uses " + String.join(" and ", unknown));
    }

    checkRows(file, proto.getBlockletsList());
    int fields = proto.getFieldIdsCount();
    if (proto.getIndexLengthsCount() != fields || proto.getIndexChecksumsCount() != fields) {
      throw file.damaged("the footer does not list an index for each field", null);
    }
    idsAndPositions = new long[fields];
    indexOffsets = new long[fields];
    long offset = proto.getIndexesOffset();
    for (int i = 0; i < fields; i++) {
      idsAndPositions[i] = ((long) proto.getFieldIds(i) << Integer.SIZE) | i;
      indexOffsets[i] = offset;
      offset += proto.getIndexLengths(i);
    }
    Arrays.sort(idsAndPositions);
  }

  private static void checkRows(CheckedFile file, List<BlockletProto> blocklets) {
    long total = 0;
    for (BlockletProto blocklet : blocklets) {
      for (int page = 0; page < blocklet.getPageRowsCount(); page++) {
        int rows = blocklet.getPageRows(page);
        total += rows;
        if (rows < 1 || rows > WriteOptions.MAX_PAGE_ROWS || total > DataFileWriter.MAX_ROWS) {
          throw file.damaged("the footer has a page of " + rows + " rows", null);
        }
      }
    }
  }

  private static void prefetchEnds(CheckedFile file) {
    long likely = Math.min(MAX_TAIL_BYTES, file.length() / FILE_BYTES_PER_TAIL_BYTE);
    int tail = (int) Math.min(Math.max(MIN_TAIL_BYTES, likely), file.length());
    int head = (int) Math.min(HEAD_BYTES, file.length());

    file.input()
        .prefetch(List.of(new ByteRange(0, head), new ByteRange(file.length() - tail, tail)));
  }

  private static void checkPreamble(CheckedFile file) {
    if (file.length() < FileFormat.PREAMBLE_BYTES) {
      throw file.damaged("it has only " + file.length() + " bytes", null);
    }
    ByteBuffer preamble = FileFormat.littleEndian(file.read(0, FileFormat.PREAMBLE_BYTES));
    if (preamble.getInt() != FileFormat.MAGIC) {
      file.input().evict();
      throw new CarbyneException(
          ErrorCode.CORRUPT,
          "%s is not a Carbyne data file: it does not start with CRBN. If it was one, restore it."
              .formatted(file.input().name()));
    }
    long version = Integer.toUnsignedLong(preamble.getInt());
    if (version == 0) {
      throw file.damaged("it has format version 0", null);
    } else if (version > FileFormat.VERSION) {
      // No checksum has covered the version yet, so this may be damage that a restore will mend.
      file.input().evict();
      throw tooNew(file, "has format version " + version);
    }
  }

  private static CarbyneException tooNew(CheckedFile file, String what) {
    return new CarbyneException(
        ErrorCode.FORMAT_TOO_NEW,
        "The data file %s %s, which this release (format version %s) cannot read. Upgrade Carbyne."
            .formatted(file.input().name(), what, FileFormat.VERSION));
  }

  int checksum() {
    return checksum;
  }

  List<BlockletProto> blocklets() {
    return proto.getBlockletsList();
  }

  Schema schema(CheckedFile file) {
    return SchemaCodec.decode(
        file.parse("the header", header, FileFormat.PREAMBLE_BYTES, SchemaProto.parser()),
        file.input().name());
  }

  /** Asks for the column indexes of a scan together, in case the file's tail did not hold them. */
  void prefetchIndexes(CheckedFile file, Set<Integer> filtered, Schema projection) {
    if (file.input().prefetchBytes() > 0) {
      file.input()
          .prefetch(
              Stream.concat(filtered.stream(), projection.allFields().stream().map(Field::id))
                  .map(this::positionOf)
                  .filter(position -> position >= 0 && !file.isCached(indexOffsets[position]))
                  .map(
                      position ->
                          new ByteRange(indexOffsets[position], proto.getIndexLengths(position)))
                  .toList());
    }
  }

  /** A field's position in the footer's lists, or -1. */
  private int positionOf(int fieldId) {
    int found = Arrays.binarySearch(idsAndPositions, (long) fieldId << Integer.SIZE);
    int at = found < 0 ? -found - 1 : found;
    return at == idsAndPositions.length || idsAndPositions[at] >> Integer.SIZE != fieldId
        ? -1
        : (int) idsAndPositions[at];
  }

  /** Null if the file has no such field. */
  @Nullable ColumnIndexProto readIndex(CheckedFile file, int fieldId) {
    int position = positionOf(fieldId);
    if (position < 0) {
      return null;
    }
    long offset = indexOffsets[position];
    int length = proto.getIndexLengths(position);
    return file.cached(
        offset,
        ColumnIndexProto.class,
        () ->
            new ColumnIndexValidator(file, blocklets())
                .checked(
                    file.read(
                        "a column index",
                        offset,
                        length,
                        proto.getIndexChecksums(position),
                        ColumnIndexProto.parser())),
        index -> (long) PARSED_SIZE * length);
  }
}
