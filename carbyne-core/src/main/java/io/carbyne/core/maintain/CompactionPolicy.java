package io.carbyne.core.maintain;

import io.carbyne.core.meta.MaintenanceSetting;
import io.carbyne.core.meta.Segment;
import io.carbyne.core.meta.SegmentId;
import io.carbyne.core.meta.Snapshot;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Chooses the segments to merge next. Each answer is one new segment's sources, or empty. */
record CompactionPolicy(
    Snapshot snapshot, Map<MaintenanceSetting, String> session, Predicate<Segment> allowed) {
  private static final int TIER = 4;

  /**
   * The oldest segments of one level that reach that level's threshold count, trying the lowest
   * level first.
   */
  List<Segment> minor() {
    String[] counts = setting(MaintenanceSetting.COMPACTION_LEVEL_THRESHOLD).split(",", -1);
    List<Segment> candidates = candidates();
    for (int level = 0; level < counts.length; level++) {
      int wanted = level;
      int count = Integer.parseInt(counts[level]);
      for (List<Segment> near :
          byNearbyDays(
              candidates.stream()
                  .filter(segment -> SegmentId.of(segment).level() == wanted)
                  .toList())) {
        if (count > 0 && near.size() >= count) {
          return near.subList(0, count);
        }
      }
    }
    return List.of();
  }

  /**
   * Segments that together fit the target size, or else one segment with at least half of its rows
   * deleted.
   */
  List<Segment> major() {
    long maxBytes = majorBytes();
    List<Segment> candidates = candidates();
    for (List<Segment> near :
        byNearbyDays(
            candidates.stream().filter(segment -> bytesLeft(segment) < maxBytes).toList())) {
      List<Segment> group = new ArrayList<>();
      double bytes = 0;
      for (Segment segment : near) {
        if (bytes + bytesLeft(segment) > maxBytes) {
          if (group.size() > 1) {
            break;
          }
          group.clear();
          bytes = 0;
        }
        group.add(segment);
        bytes += bytesLeft(segment);
      }
      if (group.size() > 1) {
        return group;
      }
    }
    return candidates.stream()
        .filter(segment -> 2 * segment.rowCount() <= segment.live().rows())
        .limit(1)
        .toList();
  }

  List<Segment> finishedStreaming() {
    return snapshot.liveSegments().stream()
        .filter(segment -> segment.status() == Segment.Status.STREAMING_FINISH)
        .filter(allowed)
        .toList();
  }

  /** The finished streaming segments, as many as fit in one of the major size. */
  List<Segment> handoff() {
    List<Segment> group = new ArrayList<>();
    double bytes = 0;
    for (Segment segment : finishedStreaming()) {
      if (bytes < majorBytes()) {
        group.add(segment);
        bytes += bytesLeft(segment);
      }
    }
    return group;
  }

  /**
   * Four small segments of one level that earlier merges produced. Merging them keeps a stream's
   * segment count low.
   */
  List<Segment> tier() {
    return candidates().stream()
        .filter(
            segment ->
                SegmentId.of(segment).level() > 0 && bytesLeft(segment) * TIER < majorBytes())
        .collect(
            Collectors.groupingBy(
                segment -> SegmentId.of(segment).level(), TreeMap::new, Collectors.toList()))
        .values()
        .stream()
        .flatMap(level -> byNearbyDays(level).stream())
        .filter(near -> near.size() >= TIER)
        .findFirst()
        .map(near -> near.subList(0, TIER))
        .orElse(List.of());
  }

  long majorBytes() {
    return Long.parseLong(setting(MaintenanceSetting.MAJOR_COMPACTION_SIZE)) << 20;
  }

  static double bytesLeft(Segment segment) {
    return (double) segment.live().bytes() * segment.rowCount() / segment.live().rows();
  }

  List<Segment> candidates() {
    List<Segment> live =
        snapshot.liveSegments().stream()
            .filter(segment -> !segment.isStreamed())
            // Once segments have been forgotten, a compaction takes a new number, so ids do not
            // tell age.
            .sorted(
                snapshot.milestones().forgetting() > 0
                    ? Comparator.comparing(Segment::start).thenComparing(Segment.BY_ID)
                    : Segment.BY_ID)
            .toList();
    int preserved = Integer.parseInt(setting(MaintenanceSetting.COMPACTION_PRESERVE_SEGMENTS));
    return live.stream().limit(Math.max(0, live.size() - preserved)).filter(allowed).toList();
  }

  /** Cuts a list into runs whose loads began within the allowed days of each run's first. */
  List<List<Segment>> byNearbyDays(List<Segment> segments) {
    Duration span =
        Duration.ofDays(Long.parseLong(setting(MaintenanceSetting.ALLOWED_COMPACTION_DAYS)));
    List<List<Segment>> runs = new ArrayList<>();
    List<Segment> run = List.of();
    for (Segment segment : segments) {
      if (run.isEmpty()
          || (!span.isZero()
              && Duration.between(run.get(0).start(), segment.start()).abs().compareTo(span)
                  >= 0)) {
        run = new ArrayList<>();
        runs.add(run);
      }
      run.add(segment);
    }
    return runs;
  }

  private String setting(MaintenanceSetting setting) {
    return setting.valueIn(snapshot.definition().properties(), session);
  }
}
