package io.carbyne.format.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.carbyne.format.CarbyneException;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/**
 * Keeps what is read of remote files in a folder on local disk. It is only for files whose names
 * are never used for other bytes, so nothing in it goes stale. Any number of processes may share
 * the folder, and a fault of the disk makes a miss, never a failure.
 */
public final class DiskCache {
  public static final long DEFAULT_BYTES = 10L << 30;
  private static final long MIN_BYTES = 16 << 20;

  private final CacheFolder folder;

  /** Creates the cache's private folder inside a directory, or opens it. */
  public DiskCache(Path directory, long maxBytes) {
    if (maxBytes < MIN_BYTES || !directory.isAbsolute()) {
      throw CarbyneException.invalid(
          "A cache of %s bytes cannot be kept in '%s'. Give an absolute path, and a size of 16 MB or more.",
          maxBytes, directory);
    }
    this.folder = new CacheFolder(directory, maxBytes);
  }

  /**
   * Opens a remote file through the cache.
   *
   * @param reader names the user and the credentials. Readers with other names share nothing
   */
  public InputFile open(RangeSource file, String reader, ReadMemory memory) {
    String key = digest(reader.length() + ":" + reader + file.length() + ":" + file.name());
    return new CachedFile(file, new CachedSectors(folder, key, file.length()), memory);
  }

  private static String digest(String text) {
    try {
      return HexFormat.of()
          .formatHex(MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8)));
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError("Every JVM has SHA-256", e);
    }
  }
}
