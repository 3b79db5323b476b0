package io.carbyne.format.storage;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * The cached parts of one remote file. Each megabyte of it, an extent, has a local file that starts
 * with a checksum for each sector of 4 KB, and then holds the sectors at their own places. A sector
 * is present exactly if it matches its checksum. So a torn write, a damaged disk and a gap all look
 * like a miss, and writers need no lock, since they all write the same bytes. Any thread may write,
 * but only one at a time may read.
 */
final class CachedSectors {
  private static final int SECTOR_BYTES = 4 << 10;
  private static final int EXTENT_BYTES = 1 << 20;

  /** A whole sector, so that the others are aligned with the disk's. */
  private static final int TABLE_BYTES = SECTOR_BYTES;

  private final CacheFolder folder;
  private final String key;
  private final long length;
  private final OpenFiles files = new OpenFiles(this::pathOf);
  private byte[] scratch = {};

  /** Whole sectors of one extent, by their place in the remote file. */
  private record Run(long start, int length) {
    long extent() {
      return start / EXTENT_BYTES;
    }

    int sectors() {
      return (length + SECTOR_BYTES - 1) / SECTOR_BYTES;
    }

    long checksumsAt() {
      return start % EXTENT_BYTES / SECTOR_BYTES * Integer.BYTES;
    }

    long bytesAt() {
      return TABLE_BYTES + start % EXTENT_BYTES;
    }
  }

  CachedSectors(CacheFolder folder, String key, long length) {
    this.folder = folder;
    this.key = key;
    this.length = length;
  }

  /** Whether a range lies in the file, and is small enough to be widened to whole sectors. */
  boolean canHold(ByteRange range) {
    return range.position() >= 0
        && range.length() > 0
        && range.length() < Integer.MAX_VALUE / 2
        && range.end() <= length;
  }

  /** Widens a range to whole sectors, of which the file's last may be short. */
  ByteRange aligned(ByteRange range) {
    long start = range.position() / SECTOR_BYTES * SECTOR_BYTES;
    long end = Math.min(length, (range.end() + SECTOR_BYTES - 1) / SECTOR_BYTES * SECTOR_BYTES);
    return new ByteRange(start, (int) (end - start));
  }

  private List<Run> runsOf(ByteRange range) {
    ByteRange sectors = aligned(range);
    List<Run> runs = new ArrayList<>(2);
    for (long start = sectors.position(), end; start < sectors.end(); start = end) {
      end = Math.min(sectors.end(), (start / EXTENT_BYTES + 1) * EXTENT_BYTES);
      runs.add(new Run(start, (int) (end - start)));
    }
    return runs;
  }

  /** Whether a range seems to be cached. It does not check the bytes, so a read may still miss. */
  boolean has(ByteRange range) {
    return runsOf(range).stream().allMatch(this::has);
  }

  private boolean has(Run run) {
    try {
      ByteBuffer checksums = readChecksums(files.get(run.extent()), run);
      while (checksums.hasRemaining()) {
        if (checksums.getInt() == 0) {
          return miss(run);
        }
      }
      return true;
    } catch (IOException e) {
      return miss(run);
    }
  }

  /** Reads a range. If any of it is not cached, returns false and leaves anything in its place. */
  boolean read(ByteRange range, byte[] into, int offset) {
    for (Run run : runsOf(range)) {
      if (!readToScratch(run)) {
        return false;
      }
      long from = Math.max(run.start, range.position());
      long to = Math.min(run.start + run.length, range.end());
      System.arraycopy(
          scratch,
          (int) (from - run.start),
          into,
          offset + (int) (from - range.position()),
          (int) (to - from));
    }
    return true;
  }

  private boolean readToScratch(Run run) {
    scratch = scratch.length < run.length ? new byte[run.length] : scratch;
    try {
      FileChannel file = files.get(run.extent());
      ByteBuffer checksums = readChecksums(file, run);
      readFully(file, ByteBuffer.wrap(scratch, 0, run.length), run.bytesAt());
      return checksums.equals(checksumsOf(run, scratch, 0)) || miss(run);
    } catch (IOException e) {
      return miss(run);
    }
  }

  /** Returns false, and closes the file, since another may have taken its name by the next try. */
  private boolean miss(Run run) {
    files.close(run.extent());
    return false;
  }

  void close() {
    files.close();
  }

  /** Stores the bytes of an {@link #aligned} range. */
  void write(ByteRange sectors, byte[] bytes) {
    for (Run run : runsOf(sectors)) {
      int from = (int) (run.start - sectors.position());
      try (FileChannel file =
          folder.openToWrite(pathOf(run.extent()), run.bytesAt() + run.length)) {
        writeFully(file, ByteBuffer.wrap(bytes, from, run.length), run.bytesAt());
        writeFully(file, checksumsOf(run, bytes, from), run.checksumsAt());
      } catch (IOException e) {
        folder.warn(e);
        return;
      }
    }
  }

  void evict() {
    files.close();
    try {
      for (long extent = 0; extent * EXTENT_BYTES < length; extent++) {
        Files.deleteIfExists(pathOf(extent));
      }
    } catch (IOException e) {
      folder.warn(e);
    }
  }

  private Path pathOf(long extent) {
    return folder.pathOf(key + "-" + extent);
  }

  /**
   * A checksum depends on the file and the sector's place too. It is never 0, which means absent.
   */
  private ByteBuffer checksumsOf(Run run, byte[] bytes, int from) {
    ByteBuffer checksums = ByteBuffer.allocate(run.sectors() * Integer.BYTES);
    for (int at = 0; at < run.length; at += SECTOR_BYTES) {
      int place = key.hashCode() + (int) ((run.start + at) / SECTOR_BYTES);
      int checksum =
          place ^ Checksums.of(bytes, from + at, Math.min(SECTOR_BYTES, run.length - at));
      checksums.putInt(checksum == 0 ? 1 : checksum);
    }
    return checksums.flip();
  }

  private static ByteBuffer readChecksums(FileChannel file, Run run) throws IOException {
    ByteBuffer checksums = ByteBuffer.allocate(run.sectors() * Integer.BYTES);
    readFully(file, checksums, run.checksumsAt());
    return checksums.flip();
  }

  private static void readFully(FileChannel file, ByteBuffer into, long position)
      throws IOException {
    while (into.hasRemaining()) {
      if (file.read(into, position + into.position()) < 0) {
        throw new EOFException();
      }
    }
  }

  private static void writeFully(FileChannel file, ByteBuffer bytes, long position)
      throws IOException {
    for (long at = position; bytes.hasRemaining(); ) {
      at += file.write(bytes, at);
    }
  }
}
