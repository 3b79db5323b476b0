package io.carbyne.core.maintain;

import io.carbyne.core.meta.Segment;
import io.carbyne.core.meta.Snapshot;
import java.util.List;
import java.util.stream.Collectors;

/**
 * What one compaction rewrites as one new segment.
 *
 * @param groups the files to take from the segments, or empty to take them all
 */
record CompactionInput(List<Segment> segments, List<List<LiveFile>> groups) {
  static final CompactionInput NOTHING = whole(List.of());

  static CompactionInput whole(List<Segment> segments) {
    return new CompactionInput(segments, List.of());
  }

  static CompactionInput of(Snapshot snapshot, List<List<LiveFile>> groups) {
    return new CompactionInput(
        snapshot.liveSegments(
            groups.stream()
                .flatMap(List::stream)
                .map(LiveFile::segment)
                .collect(Collectors.toSet())),
        groups);
  }

  boolean isEmpty() {
    return segments.isEmpty();
  }
}
