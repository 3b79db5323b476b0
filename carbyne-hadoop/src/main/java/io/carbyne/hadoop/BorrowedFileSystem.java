package io.carbyne.hadoop;

import java.io.IOException;
import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.net.URI;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.BlockLocation;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.util.Progressable;
import org.jspecify.annotations.Nullable;

/**
 * Lets code that asks Hadoop for a file system, as Spark's readers do, read through a {@link
 * HadoopClient}. Hadoop's cache could give that code another session's endpoint, and with the cache
 * off it would start a client for each file and close none. This class holds nothing that needs
 * closing.
 */
public final class BorrowedFileSystem extends FileSystem {
  private static final String IMPLEMENTATION = "fs.%s.impl";
  private static final String UNCACHED = "fs.%s.impl.disable.cache";

  /** The prefix under which the user's own values of those two settings are kept. */
  private static final String ORIGINAL = "carbyne.original.";

  private static final Cleaner OPEN_STREAMS = Cleaner.create();

  private @Nullable HadoopClient client;

  /** The settings to add so that Hadoop gives this class for the schemes of these paths. */
  public static Map<String, String> settingsFor(List<Path> paths, Configuration configuration) {
    Map<String, String> settings = new HashMap<>();
    for (Path path : paths) {
      String scheme = HadoopClient.fileSystemOf(path, configuration).getScheme();
      // Local files have no endpoint and no keys.
      if (!"file".equals(scheme)) {
        Map.of(
                IMPLEMENTATION.formatted(scheme),
                BorrowedFileSystem.class.getName(),
                UNCACHED.formatted(scheme),
                "true")
            .forEach(
                (key, value) -> {
                  settings.put(key, value);
                  settings.put(
                      ORIGINAL + key,
                      configuration.get(ORIGINAL + key, configuration.get(key, "")));
                });
      }
    }
    return settings;
  }

  /** A configuration with {@link #settingsFor} a path. The given one is not changed. */
  public static Configuration configured(Path path, Configuration configuration) {
    Map<String, String> settings = settingsFor(List.of(path), configuration);
    if (settings.isEmpty()) {
      return configuration;
    }
    Configuration copy = new Configuration(configuration);
    settings.forEach(copy::set);
    return copy;
  }

  @Override
  public void initialize(URI uri, Configuration configuration) throws IOException {
    super.initialize(uri, configuration);
    Configuration original = new Configuration(configuration);
    configuration
        .getPropsWithPrefix(ORIGINAL)
        .forEach(
            (key, value) -> {
              original.unset(ORIGINAL + key);
              if (value.isEmpty()) {
                original.unset(key);
              } else {
                original.set(key, value);
              }
            });
    client = HadoopClient.of(uri, new HadoopSettings(original));
  }

  private FileSystem files() {
    return Objects.requireNonNull(client).files();
  }

  @Override
  @SuppressWarnings("ReachabilityFenceUsage") // The action exists only to refer to the client.
  public FSDataInputStream open(Path path, int bufferSize) throws IOException {
    FSDataInputStream stream = files().open(path, bufferSize);
    // A reader may keep only the stream, and a client is closed once nothing refers to it.
    HadoopClient lender = client;
    OPEN_STREAMS.register(stream, () -> Reference.reachabilityFence(lender));
    return stream;
  }

  @Override
  public URI getUri() {
    return files().getUri();
  }

  @Override
  public Path makeQualified(Path path) {
    return files().makeQualified(path);
  }

  @Override
  public Path getWorkingDirectory() {
    return files().getWorkingDirectory();
  }

  @Override
  public FileStatus getFileStatus(Path path) throws IOException {
    return files().getFileStatus(path);
  }

  @Override
  public FileStatus[] listStatus(Path path) throws IOException {
    return files().listStatus(path);
  }

  @Override
  public BlockLocation[] getFileBlockLocations(FileStatus file, long start, long length)
      throws IOException {
    return files().getFileBlockLocations(file, start, length);
  }

  @Override
  public void setWorkingDirectory(Path path) {
    throw onlyReads();
  }

  @Override
  public FSDataOutputStream create(
      Path path,
      FsPermission permission,
      boolean overwrite,
      int bufferSize,
      short replication,
      long blockSize,
      Progressable progress) {
    throw onlyReads();
  }

  @Override
  public FSDataOutputStream append(Path path, int bufferSize, Progressable progress) {
    throw onlyReads();
  }

  @Override
  public boolean rename(Path from, Path to) {
    throw onlyReads();
  }

  @Override
  public boolean delete(Path path, boolean recursive) {
    throw onlyReads();
  }

  @Override
  public boolean mkdirs(Path path, FsPermission permission) {
    throw onlyReads();
  }

  private static UnsupportedOperationException onlyReads() {
    return new UnsupportedOperationException(
        "A borrowed file system only reads. Write through HadoopClient.");
  }
}
