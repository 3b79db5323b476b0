package io.carbyne.format.file;

import org.jspecify.annotations.Nullable;

/** Keeps parts of files that have been checked and decoded. Nothing in it is ever changed. */
public interface ReadCache {
  ReadCache NONE =
      new ReadCache() {
        @Override
        public @Nullable Object get(String file, long part) {
          return null;
        }

        @Override
        public void put(String file, long part, Object value, long bytes) {}
      };

  /**
   * Returns a cached part of a file, or null. A part is identified by any number that is unique
   * within the file, such as its offset.
   */
  @Nullable Object get(String file, long part);

  /** Caches a part. {@code bytes} is roughly the memory that the value holds. */
  void put(String file, long part, Object value, long bytes);

  /** A view that keeps only footers and column indexes, for scans whose pages would flood it. */
  default ReadCache forMetadata() {
    return this == NONE ? this : new MetadataCache(this);
  }
}
