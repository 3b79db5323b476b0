package io.carbyne.core.scan;

import static java.util.Objects.requireNonNull;

import io.carbyne.core.scan.RowSplit.Part;
import io.carbyne.format.file.DataFileReader;
import io.carbyne.format.file.ReadCache;
import io.carbyne.format.file.RowMask;
import io.carbyne.format.file.ScanMetrics;
import io.carbyne.format.vector.BatchReader;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Opens a split's next few files at the same time, and begins to fetch their first pages. On an
 * object store, each file would otherwise wait for its deleted rows, its footer and its pages in
 * turn.
 */
final class PartsAhead implements AutoCloseable {
  private static final int MAX_PARTS = 16;

  /** Open files share their memory for prefetching, so few large ones are opened together. */
  private static final long MAX_BYTES = 64 << 20;

  private static final int MIN_FILES = 2;

  private final RowSplit split;
  private final ScanMetrics metrics;
  private final ReadCache cache;
  private final Map<String, DataFileReader> files = new ConcurrentHashMap<>();
  private final Map<RowChoice, RowMask> masks = new ConcurrentHashMap<>();

  /** The scans that have not been handed out, in order. */
  private final Deque<BatchReader> scans = new ArrayDeque<>();

  PartsAhead(RowSplit split, ScanMetrics metrics, ReadCache cache) {
    this.split = split;
    this.metrics = metrics;
    this.cache = cache;
  }

  /** Whether a split is worth it. One with a limit may never reach its later files. */
  static boolean suits(RowSplit split) {
    return split.limit() == Long.MAX_VALUE
        && split.parts().stream().allMatch(part -> part.limit() == Long.MAX_VALUE)
        && split.storage().hasSlowRequests();
  }

  /** The scan of a part. Parts must be asked for in order. */
  BatchReader scan(int place) {
    if (scans.isEmpty()) {
      close();

      open(groupFrom(place));
    } else if (split.parts().subList(place, place + scans.size()).stream()
        .noneMatch(later -> later.path().equals(pathAt(place - 1)))) {
      requireNonNull(files.remove(pathAt(place - 1))).close();
    }
    return scans.remove();
  }

  private String pathAt(int place) {
    return split.parts().get(place).path();
  }

  private List<Part> groupFrom(int place) {
    List<Part> group = new ArrayList<>();
    Set<String> paths = new HashSet<>();
    long bytes = 0;
    for (Part part :
        split.parts().subList(place, Math.min(split.parts().size(), place + MAX_PARTS))) {
      bytes += paths.add(part.path()) ? part.length() : 0;
      if (bytes > MAX_BYTES && paths.size() > MIN_FILES) {
        break;
      }
      group.add(part);
    }
    return group;
  }

  private void open(List<Part> group) {
    Map<Object, Runnable> requests = new LinkedHashMap<>();
    for (Part part : group) {
      requests.putIfAbsent(
          part.path(), () -> files.put(part.path(), part.open(split.storage(), cache)));
      requests.putIfAbsent(
          part.choice(), () -> masks.put(part.choice(), part.readMask(split.storage())));
    }
    // Every request ends before a failure is thrown, so that no file is opened after close().
    for (Optional<RuntimeException> failure :
        split.storage().mapInParallel(List.copyOf(requests.values()), PartsAhead::failureOf)) {
      if (failure.isPresent()) {
        throw failure.get();
      }
    }
    for (Part part : group) {
      scans.add(
          requireNonNull(files.get(part.path()))
              .scanEagerly(
                  part.mapping().toStored(split.projection()),
                  part.filter(),
                  part.rows(),
                  part.within(requireNonNull(masks.get(part.choice()))),
                  metrics));
    }
  }

  private static Optional<RuntimeException> failureOf(Runnable request) {
    try {
      request.run();
      return Optional.empty();
    } catch (RuntimeException e) {
      return Optional.of(e);
    }
  }

  @Override
  public void close() {
    files.values().forEach(DataFileReader::close);
    files.clear();
    masks.clear();
    scans.clear();
  }
}
