package io.carbyne.hadoop;

import io.carbyne.format.CarbyneException;
import io.carbyne.format.storage.DiskCache;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;

/** Hadoop's settings that turn on the cache on local disk. */
final class CacheSettings {
  private static final String PREFIX = "fs.carbyne.cache.";
  private static final String FOLDER = PREFIX + "dir";
  private static final String SIZE = PREFIX + "size";

  private CacheSettings() {}

  static Optional<DiskCache> cacheOf(Configuration settings) {
    for (String name : settings.getPropsWithPrefix(PREFIX).keySet()) {
      if (!List.of(FOLDER, SIZE).contains(PREFIX + name)) {
        throw CarbyneException.invalid(
            "There is no setting %s. Use %s or %s.", PREFIX + name, FOLDER, SIZE);
      }
    }
    String folder = settings.getTrimmed(FOLDER, "");
    if (folder.isEmpty() && settings.get(FOLDER) == null && settings.get(SIZE) != null) {
      throw CarbyneException.invalid("%s needs %s, which names the cache's folder.", SIZE, FOLDER);
    }
    return folder.isEmpty()
        ? Optional.empty()
        : Optional.of(new DiskCache(Path.of(folder), sizeOf(settings)));
  }

  private static long sizeOf(Configuration settings) {
    try {
      return settings.getLongBytes(SIZE, DiskCache.DEFAULT_BYTES);
    } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
      throw CarbyneException.invalid(
          "%s cannot be '%s'. Give a size such as 500m or 20g.", SIZE, settings.get(SIZE));
    }
  }
}
