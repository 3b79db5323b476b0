package io.carbyne.format.file;

import io.carbyne.format.proto.ColumnIndexProto;
import org.jspecify.annotations.Nullable;

/** Keeps footers and column indexes in another cache, and no pages. */
record MetadataCache(ReadCache cache) implements ReadCache {
  @Override
  public @Nullable Object get(String file, long part) {
    return cache.get(file, part);
  }

  @Override
  public void put(String file, long part, Object value, long bytes) {
    if (value instanceof Footer || value instanceof ColumnIndexProto) {
      cache.put(file, part, value, bytes);
    }
  }
}
