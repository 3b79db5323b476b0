package io.carbyne.format.file;

import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Parser;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import io.carbyne.format.storage.ByteRange;
import io.carbyne.format.storage.Checksums;
import io.carbyne.format.storage.InputFile;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** Reads parts of a data file, and verifies their checksums. */
record CheckedFile(InputFile input, String name, long length, ReadCache cache) {
  private static final int PIECE_BYTES = 4 << 20;

  /** The part that starts at an offset, from the cache if it is there. */
  <T> T cached(long offset, Class<T> type, Supplier<T> reader, ToLongFunction<T> bytes) {
    Object kept = cache.get(name, offset);
    if (type.isInstance(kept)) {
      return type.cast(kept);
    }
    T part = reader.get();
    long size = bytes.applyAsLong(part);
    // An empty part, such as the page of structs that are never null, starts where the next does.
    if (size > 0) {
      cache.put(name, offset, part, size);
    }
    return part;
  }

  boolean isCached(long offset) {
    return cache.get(name, offset) != null;
  }

  byte[] read(long offset, int size) {
    return read(offset, size, new byte[0]);
  }

  /** Reads into the buffer, or into a new one of exactly that size if it is too small. */
  private byte[] read(long offset, int size, byte[] buffer) {
    checkInside(offset, size);
    byte[] bytes = buffer.length < size ? new byte[size] : buffer;
    input.read(offset, bytes, 0, size);
    return bytes;
  }

  byte[] read(String part, long offset, int size, int checksum, byte[] buffer) {
    byte[] bytes = read(offset, size, buffer);
    if (Checksums.of(bytes, 0, size) != checksum) {
      throw wrongChecksum(part, offset);
    }
    return bytes;
  }

  /** Reads and checks several parts at the same time, apart from those that the cache has. */
  List<byte[]> readAll(List<FilePart> parts) {
    byte[][] contents = new byte[parts.size()][];
    List<Integer> missing = new ArrayList<>();
    for (int i = 0; i < contents.length; i++) {
      ByteRange range = parts.get(i).range();
      checkInside(range.position(), range.length());
      if (cache.get(name, keyOf(range)) instanceof byte[] kept && kept.length == range.length()) {
        contents[i] = kept;
      } else {
        missing.add(i);
      }
    }
    Iterator<byte[]> fetched =
        input.read(missing.stream().map(i -> parts.get(i).range()).toList()).iterator();
    for (int i : missing) {
      FilePart part = parts.get(i);
      contents[i] = fetched.next();
      if (Checksums.of(contents[i]) != part.checksum()) {
        throw wrongChecksum(part.name(), part.range().position());
      }
      cache.put(name, keyOf(part.range()), contents[i], contents[i].length);
    }
    return Arrays.asList(contents);
  }

  /** Stored bytes are cached under negative numbers, apart from what is decoded from them. */
  private static long keyOf(ByteRange range) {
    return ~range.position();
  }

  /**
   * Verifies a large part's checksum in small pieces, before memory is allocated for it. This is
   * for a part whose stored size no checksum protects, since damage could make that size huge.
   */
  void checkIfLarge(String part, long offset, int size, int checksum) {
    checkInside(offset, size);
    if (size <= PIECE_BYTES) {
      return;
    }
    CRC32C crc = new CRC32C();
    byte[] piece = new byte[PIECE_BYTES];
    for (long done = 0; done < size; done += PIECE_BYTES) {
      int count = (int) Math.min(PIECE_BYTES, size - done);
      input.read(offset + done, piece, 0, count);
      crc.update(piece, 0, count);
    }
    if ((int) crc.getValue() != checksum) {
      throw wrongChecksum(part, offset);
    }
  }

  private void checkInside(long offset, int size) {
    if (offset < 0 || size < 0 || offset > length - size) {
      throw damaged("a part of it lies outside its " + length + " bytes", null);
    }
  }

  private CarbyneException wrongChecksum(String part, long offset) {
    return damaged("%s at byte %s does not match its checksum".formatted(part, offset), null);
  }

  <T> T read(String part, long offset, int size, int checksum, Parser<T> parser) {
    return parse(part, read(part, offset, size, checksum, new byte[0]), 0, parser);
  }

  <T> T parse(String part, byte[] bytes, int from, Parser<T> parser) {
    try {
      return parser.parseFrom(bytes, from, bytes.length - from);
    } catch (InvalidProtocolBufferException e) {
      throw damaged(part + " cannot be parsed", e);
    }
  }

  /**
   * Runs a decoder, and reports any unchecked exception from it as damage to the file. Decoders do
   * not validate their input themselves.
   */
  <T extends @Nullable Object> T decode(Supplier<T> decoder) {
    try {
      return decoder.get();
    } catch (CarbyneException e) {
      throw e;
    } catch (RuntimeException e) {
      throw damaged("it breaks the format (" + e + ")", e);
    }
  }

  CarbyneException damaged(String why, @Nullable Throwable cause) {
    input.evict();
    return new CarbyneException(
        ErrorCode.CORRUPT,
        "The data file %s is damaged: %s. Restore it from a copy, or load its data again."
            .formatted(input.name(), why),
        cause);
  }
}
