package io.carbyne.format.storage;

import java.util.ArrayList;
import java.util.List;

/** An open file that is read by range. */
public interface InputFile extends AutoCloseable {
  /** The file's full location, as errors should name it. */
  String name();

  long length();

  /** Reads exactly {@code length} bytes, or fails. */
  void read(long position, byte[] into, int offset, int length);

  /** Reads several ranges, which a remote file fetches at the same time and with little else. */
  default List<byte[]> read(List<ByteRange> ranges) {
    List<byte[]> parts = new ArrayList<>(ranges.size());
    for (ByteRange range : ranges) {
      byte[] bytes = new byte[range.length()];
      read(range.position(), bytes, 0, bytes.length);
      parts.add(bytes);
    }
    return parts;
  }

  /** The most bytes that are worth prefetching at a time, or 0 if reads have no latency to hide. */
  default int prefetchBytes() {
    return 0;
  }

  /**
   * Announces reads that will follow, so that they can be joined and begun in the background. It
   * neither waits nor fails, and a range need never be read.
   */
  default void prefetch(List<ByteRange> ranges) {}

  /** Discards any copy of the file on local disk, because its bytes have proved to be damaged. */
  default void evict() {}

  @Override
  void close();
}
