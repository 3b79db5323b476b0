package io.carbyne.format.storage;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongFunction;

/**
 * The cache's files that one reader has used last. They stay open, since opening one costs more
 * than reading a page of it. It is not thread-safe.
 */
final class OpenFiles implements AutoCloseable {
  private static final int MAX_FILES = 32;

  private final LongFunction<Path> paths;
  private final Map<Long, FileChannel> open =
      new LinkedHashMap<>(16, 0.75f, /* accessOrder= */ true);

  OpenFiles(LongFunction<Path> paths) {
    this.paths = paths;
  }

  /** Opening a file also marks it as used, which keeps it in the cache. */
  FileChannel get(long number) throws IOException {
    FileChannel file = open.get(number);
    if (file == null) {
      if (open.size() == MAX_FILES) {
        close(open.keySet().iterator().next());
      }
      Path path = paths.apply(number);
      Files.setLastModifiedTime(path, FileTime.from(Instant.now()));
      file = FileChannel.open(path);
      open.put(number, file);
    }
    return file;
  }

  void close(long number) {
    FileChannel file = open.remove(number);
    try {
      if (file != null) {
        file.close();
      }
    } catch (IOException ignored) {
      // The file was only read, so nothing is lost.
    }
  }

  @Override
  public void close() {
    List.copyOf(open.keySet()).forEach(this::close);
  }
}
