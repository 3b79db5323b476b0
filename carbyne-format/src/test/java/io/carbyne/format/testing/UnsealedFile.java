package io.carbyne.format.testing;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import io.carbyne.format.proto.ChunkProto;
import io.carbyne.format.proto.ColumnIndexProto;
import io.carbyne.format.proto.FooterProto;
import io.carbyne.format.proto.PageProto;
import io.carbyne.format.storage.Checksums;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * A data file in parts, which can be changed and then sealed with the checksums that they need.
 *
 * @param footer without the places and checksums of the other parts, unless the test wants them to
 *     be wrong
 * @param indexes their offsets count from the start of the pages
 */
public record UnsealedFile(
    ByteString schema, ByteString pages, ByteString footer, List<ByteString> indexes) {
  private static final ByteString MAGIC = ByteString.copyFromUtf8("CRBN");
  private static final ByteString PREAMBLE = MAGIC.concat(littleEndian(1));
  private static final int TRAILER_BYTES = 12;

  /** Takes a sound file apart. */
  public static UnsealedFile of(byte[] file) {
    ByteString all = ByteString.copyFrom(file);
    int end = file.length - TRAILER_BYTES;
    int length = ByteBuffer.wrap(file).order(ByteOrder.LITTLE_ENDIAN).getInt(end);
    try {
      FooterProto footer = FooterProto.parseFrom(all.substring(end - length, end));
      int at = (int) footer.getIndexesOffset();
      List<ByteString> indexes = new ArrayList<>();
      for (int indexLength : footer.getIndexLengthsList()) {
        ColumnIndexProto.Builder index =
            ColumnIndexProto.parseFrom(all.substring(at, at + indexLength)).toBuilder();
        for (int i = 0; i < index.getChunksCount(); i++) {
          ChunkProto chunk = index.getChunks(i);
          index.setChunks(
              i, chunk.toBuilder().setOffset(chunk.getOffset() - footer.getHeaderLength()));
        }
        indexes.add(index.build().toByteString());
        at += indexLength;
      }
      return new UnsealedFile(
          all.substring(PREAMBLE.size(), footer.getHeaderLength()),
          all.substring(footer.getHeaderLength(), (int) footer.getIndexesOffset()),
          footer.toBuilder()
              .clearHeaderLength()
              .clearHeaderChecksum()
              .clearIndexesOffset()
              .clearIndexLengths()
              .clearIndexChecksums()
              .build()
              .toByteString(),
          indexes);
    } catch (InvalidProtocolBufferException e) {
      throw new AssertionError(e);
    }
  }

  /** Interprets arbitrary bytes as the parts of a file. */
  public static UnsealedFile fromInput(byte[] input) {
    List<ByteString> parts = new ArrayList<>(ProtoDamage.split(input));
    parts.addAll(Collections.nCopies(Math.max(0, 3 - parts.size()), ByteString.EMPTY));
    return new UnsealedFile(
        parts.get(0), parts.get(1), parts.get(2), parts.subList(3, parts.size()));
  }

  public byte[] toInput() {
    List<ByteString> parts = new ArrayList<>(List.of(schema, pages, footer));
    parts.addAll(indexes);
    return ProtoDamage.join(parts);
  }

  public byte[] seal() {
    ByteString header = PREAMBLE.concat(schema);
    ByteString file = header.concat(pages);
    FooterProto.Builder places =
        FooterProto.newBuilder()
            .setHeaderLength(header.size())
            .setHeaderChecksum(checksum(header))
            .setIndexesOffset(file.size());
    for (ByteString index : indexes) {
      ByteString sealed = sealIndex(index, header.size());
      places.addIndexLengths(sealed.size()).addIndexChecksums(checksum(sealed));
      file = file.concat(sealed);
    }
    ByteString whole = places.build().toByteString().concat(footer);
    return ByteString.copyFrom(
            List.of(file, whole, littleEndian(whole.size()), littleEndian(checksum(whole)), MAGIC))
        .toByteArray();
  }

  public static int footerChecksum(byte[] file) {
    return ByteBuffer.wrap(file).order(ByteOrder.LITTLE_ENDIAN).getInt(file.length - 8);
  }

  private ByteString sealIndex(ByteString bytes, int headerLength) {
    ColumnIndexProto.Builder index;
    try {
      index = ColumnIndexProto.parseFrom(bytes).toBuilder();
    } catch (InvalidProtocolBufferException e) {
      return bytes;
    }
    for (int i = 0; i < index.getChunksCount(); i++) {
      ChunkProto.Builder chunk = index.getChunks(i).toBuilder();
      long at = chunk.getOffset();
      if (chunk.hasDictionary()) {
        chunk.setDictionary(sealPage(chunk.getDictionary(), at));
        at += chunk.getDictionary().getLength();
      }
      for (int page = 0; page < chunk.getPagesCount(); page++) {
        chunk.setPages(page, sealPage(chunk.getPages(page), at));
        at += chunk.getPages(page).getLength();
      }
      index.setChunks(i, chunk.setOffset(chunk.getOffset() + headerLength));
    }
    return index.build().toByteString();
  }

  private PageProto sealPage(PageProto page, long at) {
    return at < 0 || page.getLength() < 0 || at > (long) pages.size() - page.getLength()
        ? page
        : page.toBuilder()
            .setChecksum(checksum(pages.substring((int) at, (int) at + page.getLength())))
            .build();
  }

  private static int checksum(ByteString bytes) {
    return Checksums.of(bytes.toByteArray());
  }

  private static ByteString littleEndian(int value) {
    return ByteString.copyFrom(
        ByteBuffer.allocate(Integer.BYTES).order(ByteOrder.LITTLE_ENDIAN).putInt(value).array());
  }
}
