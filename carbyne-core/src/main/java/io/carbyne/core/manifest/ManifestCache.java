package io.carbyne.core.manifest;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.carbyne.core.meta.DataFile;
import io.carbyne.core.meta.Segment;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.file.BlockletSummary;
import io.carbyne.format.storage.MemoryFile;
import io.carbyne.format.storage.Storage;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;

/** Decoded parts of manifests, within a bound on memory. A manifest never changes. */
public final class ManifestCache {
  private static final long MAX_BYTES = 256 << 20;
  private static final int HEAP_SHARE = 16;
  private static final int BYTES_PER_FILE = 512;
  private static final int BYTES_PER_CHUNK = 192;

  /** A larger manifest is read by column, as a local one is. */
  private static final long MAX_WHOLE_BYTES = 4 << 20;

  private record Key(String location, Segment.Manifest manifest, int fieldId) {}

  private final Cache<Key, List<DataFile>> files =
      bounded(
          list -> list.stream().mapToLong(f -> BYTES_PER_FILE + 48L * f.blocklets().size()).sum());
  private final Cache<Key, List<BlockletSummary.Column>> chunks =
      bounded(list -> (long) BYTES_PER_CHUNK * list.size());

  /** Remote manifests as they are stored, so that one request serves all their columns. */
  private final Cache<Key, byte[]> stored = bounded(bytes -> BYTES_PER_FILE + (long) bytes.length);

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
    return cached(
        files, keyOf(storage, segment, 0), () -> read(storage, segment, ManifestReader::files));
  }

  /** A stored field's chunk in each of the segment's blocklets, by index row. */
  public List<BlockletSummary.Column> chunks(Storage storage, Segment segment, int fieldId) {
    return cached(
        chunks,
        keyOf(storage, segment, fieldId),
        () -> read(storage, segment, reader -> reader.chunks(fieldId)));
  }

  /** Fetches some segments' manifests at the same time, if they would else be fetched in turn. */
  void prefetch(Storage storage, List<Segment> segments) {
    if (segments.size() > 1 && storage.hasSlowRequests()) {
      storage.mapInParallel(
          segments.stream()
              .filter(segment -> files.getIfPresent(keyOf(storage, segment, 0)) == null)
              .toList(),
          segment -> files(storage, segment).size());
    }
  }

  private <V> V read(Storage storage, Segment segment, Function<ManifestReader, V> reading) {
    if (segment.manifest().length() > MAX_WHOLE_BYTES || !storage.hasSlowRequests()) {
      return reading.apply(new ManifestReader(storage, segment));
    }
    String path = segment.manifest().path();
    Key key = keyOf(storage, segment, 0);
    byte[] bytes = cached(stored, key, () -> storage.read(path));
    try {
      return reading.apply(
          new ManifestReader(
              storage, segment, () -> new MemoryFile(storage.location() + "/" + path, bytes)));
    } catch (CarbyneException e) {
      // The file is damaged, and may be restored before the next query.
      stored.invalidate(key);
      throw e;
    }
  }

  private static Key keyOf(Storage storage, Segment segment, int fieldId) {
    return new Key(storage.location(), segment.manifest(), fieldId);
  }

  /** Two threads may both read a value, which is better than holding a lock during a request. */
  private static <V> V cached(Cache<Key, V> cache, Key key, Supplier<V> reading) {
    V value = cache.getIfPresent(key);
    if (value == null) {
      value = reading.get();
      cache.put(key, value);
    }
    return value;
  }
}
