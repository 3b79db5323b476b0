package io.carbyne.core.manifest;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.carbyne.core.meta.DataFile;
import io.carbyne.core.meta.Segment;
import io.carbyne.format.file.BlockletSummary;
import io.carbyne.format.storage.Storage;
import java.util.List;
import java.util.function.ToLongFunction;

/** Decoded parts of manifests, within a bound on memory. A manifest never changes. */
public final class ManifestCache {
  private static final long MAX_BYTES = 256 << 20;
  private static final int HEAP_SHARE = 16;
  private static final int BYTES_PER_FILE = 512;
  private static final int BYTES_PER_CHUNK = 192;

  private record Key(String location, Segment.Manifest manifest, int fieldId) {}

  private final Cache<Key, List<DataFile>> files =
      bounded(
          list -> list.stream().mapToLong(f -> BYTES_PER_FILE + 48L * f.blocklets().size()).sum());
  private final Cache<Key, List<BlockletSummary.Column>> chunks =
      bounded(list -> (long) BYTES_PER_CHUNK * list.size());

  private static <V> Cache<Key, V> bounded(ToLongFunction<V> bytes) {
    return Caffeine.newBuilder()
        .executor(Runnable::run)
        .maximumWeight(Math.min(MAX_BYTES, Runtime.getRuntime().maxMemory() / HEAP_SHARE))
        .<Key, V>weigher(
            (key, value) -> (int) Math.min(Integer.MAX_VALUE, bytes.applyAsLong(value)))
        .build();
  }

  /** The segment's files, removed ones too. */
  public List<DataFile> files(Storage storage, Segment segment) {
    return files.get(
        new Key(storage.location(), segment.manifest(), 0),
        key -> new ManifestReader(storage, segment).files());
  }

  /** A stored field's chunk in each of the segment's blocklets, by index row. */
  public List<BlockletSummary.Column> chunks(Storage storage, Segment segment, int fieldId) {
    return chunks.get(
        new Key(storage.location(), segment.manifest(), fieldId),
        key -> new ManifestReader(storage, segment).chunks(fieldId));
  }
}
