package io.carbyne.core.index;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.carbyne.api.index.IndexFile;
import io.carbyne.core.meta.DerivedFile;
import io.carbyne.format.file.ReadCache;
import io.carbyne.format.storage.ByteRange;
import io.carbyne.format.storage.InputFile;
import io.carbyne.format.storage.Storage;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.CRC32C;

/** Reads what a {@link BlockOutput} wrote. No provider sees a byte that fails its checksum. */
final class BlockFile implements IndexFile {
  static final int STORED_BYTES = 8 << 10;
  static final int BLOCK_BYTES = STORED_BYTES - Integer.BYTES;

  /** Read-ahead grows while a provider reads sequentially, up to this many blocks. */
  private static final int MAX_BLOCKS_AHEAD = 128;

  /** Tables of contents lie at the end, and are read backwards. */
  private static final int TAIL_BLOCKS = 8;

  private final Storage storage;
  private final String path;
  private final String name;
  private final long storedLength;
  private final long blockCount;
  private final int rowCount;
  private final ReadCache cache;

  // Threads race on these, which at worst fetches more or less than would be best.
  private volatile long lastFetchEnd = -1;
  private volatile int blocksAhead;

  BlockFile(Storage storage, DerivedFile file, ReadCache cache) {
    this.storage = storage;
    this.path = file.path();
    this.name = nameOf(storage, file);
    this.storedLength = file.length();
    this.blockCount = (storedLength + STORED_BYTES - 1) / STORED_BYTES;
    this.rowCount = (int) file.entries();
    this.cache = cache;
  }

  static String nameOf(Storage storage, DerivedFile file) {
    return storage.location() + "/" + file.path();
  }

  /** The checksum includes the path and the block number, so that a misplaced block is detected. */
  static int checksum(String path, long block, byte[] bytes, int from, int length) {
    CRC32C crc = new CRC32C();
    crc.update(path.getBytes(UTF_8));
    crc.update(ByteBuffer.allocate(Long.BYTES).putLong(block).array());
    crc.update(bytes, from, length);
    return (int) crc.getValue();
  }

  @Override
  public int rowCount() {
    return rowCount;
  }

  @Override
  public long length() {
    return storedLength - blockCount * Integer.BYTES;
  }

  @Override
  public ByteBuffer read(long position, int length) throws IOException {
    if (position < 0 || length < 0 || position > length() - length) {
      throw new EOFException(
          "%s bytes at %s lie outside its %s".formatted(length, position, length()));
    }
    ByteBuffer bytes = ByteBuffer.allocate(length);
    long end = (position + length + BLOCK_BYTES - 1) / BLOCK_BYTES;
    Map<Long, byte[]> fetched = Map.of();
    for (long block = position / BLOCK_BYTES; bytes.hasRemaining(); block++) {
      byte[] data =
          fetched.containsKey(block) ? fetched.get(block) : (byte[]) cache.get(name, block);
      if (data == null) {
        fetched = fetchAround(block, end);
        data = requireNonNull(fetched.get(block));
      }
      int from = (int) Math.max(0, position - block * BLOCK_BYTES);
      bytes.put(data, from, Math.min(data.length - from, bytes.remaining()));
    }
    return bytes.flip();
  }

  private Map<Long, byte[]> fetchAround(long first, long end) throws IOException {
    int ahead = first == lastFetchEnd ? Math.min(MAX_BLOCKS_AHEAD, 2 * blocksAhead + 1) : 0;
    long from = first >= blockCount - 1 ? Math.max(0, blockCount - TAIL_BLOCKS) : first;
    long to = Math.min(blockCount, end + ahead);
    blocksAhead = ahead;
    lastFetchEnd = to;
    try (InputFile file = storage.open(path, storedLength)) {
      Map<Long, byte[]> blocks = fetch(file, from, to);
      blocks.forEach((block, data) -> cache.put(name, block, data, data.length));
      return blocks;
    }
  }

  private Map<Long, byte[]> fetch(InputFile file, long from, long to) throws IOException {
    long start = from * STORED_BYTES;
    byte[] stored = new byte[Math.toIntExact(Math.min(storedLength, to * STORED_BYTES) - start)];
    file.prefetch(List.of(new ByteRange(start, stored.length)));
    file.read(start, stored, 0, stored.length);
    Map<Long, byte[]> blocks = new HashMap<>();
    for (int at = 0; at < stored.length; at += STORED_BYTES) {
      long block = from + at / STORED_BYTES;
      int length = Math.min(STORED_BYTES, stored.length - at) - Integer.BYTES;
      if (checksum(path, block, stored, at, length)
          != ByteBuffer.wrap(stored).getInt(at + length)) {
        file.evict();
        throw new IOException(
            "the block at byte %s does not match its checksum".formatted(start + at));
      }
      blocks.put(block, Arrays.copyOfRange(stored, at, at + length));
    }
    return blocks;
  }

  /** Checks every block, as it is in the storage and not in a cache. */
  void readAll() throws IOException {
    try (InputFile file = storage.open(path)) {
      for (long block = 0; block < blockCount; block += MAX_BLOCKS_AHEAD) {
        fetch(file, block, Math.min(blockCount, block + MAX_BLOCKS_AHEAD));
      }
    }
  }
}
