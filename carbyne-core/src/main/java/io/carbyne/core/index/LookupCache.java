package io.carbyne.core.index;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.carbyne.api.index.Index;
import io.carbyne.api.index.IndexReader;
import io.carbyne.core.meta.DerivedFile;
import io.carbyne.format.file.ReadCache;
import io.carbyne.format.storage.Storage;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * What look-ups have read, within one bound on memory: open index files and their blocks, and the
 * footers, dictionaries and pages of data files. No file ever changes, so nothing goes stale.
 */
public final class LookupCache implements ReadCache {
  private static final long MAX_BYTES = 1L << 30;
  private static final int HEAP_SHARE = 8;
  private static final int BYTES_PER_ENTRY = 512;

  /**
   * The part number under which an index file's reader is cached. Blocks are cached under their own
   * numbers.
   */
  private static final long READER = -1;

  private record PartId(LookupCache owner, String file, long part) {}

  private record Entry(Object value, long bytes) {}

  private final Cache<PartId, Entry> entries;

  public LookupCache() {
    this(Math.min(MAX_BYTES, Runtime.getRuntime().maxMemory() / HEAP_SHARE));
  }

  public LookupCache(long maxBytes) {
    entries =
        Caffeine.newBuilder()
            .executor(Runnable::run)
            .maximumWeight(maxBytes)
            .<PartId, Entry>weigher(
                (id, entry) -> (int) Math.min(Integer.MAX_VALUE, BYTES_PER_ENTRY + entry.bytes))
            .build();
  }

  private LookupCache(Cache<PartId, Entry> entries) {
    this.entries = entries;
  }

  /**
   * Returns a cache that shares this cache's memory limit but none of its entries. A cached reader
   * keeps the credentials of whoever opened it, so each user with separate credentials needs a
   * separate compartment.
   */
  public LookupCache newCompartment() {
    return new LookupCache(entries);
  }

  @Override
  public @Nullable Object get(String file, long part) {
    Entry entry = entries.getIfPresent(new PartId(this, file, part));
    return entry == null ? null : entry.value;
  }

  @Override
  public void put(String file, long part, Object value, long bytes) {
    entries.put(new PartId(this, file, part), new Entry(value, bytes));
  }

  /**
   * Returns the cached reader, or opens one. Two threads may both open a file, which is better than
   * holding a lock during I/O.
   */
  IndexReader reader(Storage storage, DerivedFile file, Index index) throws IOException {
    String name = readerName(storage, file);
    if (get(name, READER) instanceof IndexReader kept) {
      return kept;
    }
    IndexReader reader = index.open(new BlockFile(storage, file, this));
    put(name, READER, reader, reader.retainedBytes());
    return reader;
  }

  /**
   * Evicts a reader that failed, since it may hold another session's storage connection that no
   * longer works.
   */
  void forgetReader(Storage storage, DerivedFile file) {
    entries.invalidate(new PartId(this, readerName(storage, file), READER));
  }

  /** A reader goes on using its opener's credentials, so other settings must not find it. */
  private static String readerName(Storage storage, DerivedFile file) {
    return BlockFile.nameOf(storage, file) + storage.settingsId();
  }
}
