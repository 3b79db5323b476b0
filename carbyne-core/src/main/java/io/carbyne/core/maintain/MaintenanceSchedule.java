package io.carbyne.core.maintain;

import io.carbyne.core.datamap.Coverage;
import io.carbyne.core.key.Tombstones;
import io.carbyne.core.meta.CleanOptions;
import io.carbyne.core.meta.DataMap;
import io.carbyne.core.meta.MaintenanceSetting;
import io.carbyne.core.meta.PartitionExpiry;
import io.carbyne.core.meta.Segment;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.core.meta.TableProperties;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Says from snapshots alone whether a table's maintenance has work, so that a write which leaves
 * none costs no request.
 *
 * <p>A snapshot does not say when the table was last cleaned. So time is cut into periods, and the
 * first write of each period looks for the work that comes with time.
 */
record MaintenanceSchedule(Snapshot snapshot, Map<MaintenanceSetting, String> session) {
  /** A table holds its old files for about this share of its retention too long. */
  private static final int PERIODS_PER_RETENTION = 10;

  private static final Duration MAX_PERIOD = Duration.ofHours(1);

  /**
   * With no retention at all, each clean-up would take the files of the queries that are running.
   */
  private static final Duration IN_PLACE_OF_NO_RETENTION = Duration.ofHours(1);

  Duration retention() {
    Duration own = CleanOptions.retentionOf(snapshot.definition().properties());
    return own.isZero() ? IN_PLACE_OF_NO_RETENTION : own;
  }

  Duration period() {
    return Duration.ofMillis(
        Math.max(
            1, Math.min(MAX_PERIOD.toMillis(), retention().toMillis() / PERIODS_PER_RETENTION)));
  }

  /** Whether the write that led from an earlier version to this one is the first of its period. */
  boolean beginsPeriod(Snapshot before) {
    // The time of the last commit would not do, since a job may begin each period with a statement
    // that is no write. A delete adds no segment, though.
    Instant lastWrite =
        before.lastCommit().operation().equals("DELETE")
            ? before.time()
            : before.segments().values().stream()
                .map(Segment::start)
                .max(Comparator.naturalOrder())
                .orElse(Instant.EPOCH);
    long period = period().toMillis();
    return lastWrite.toEpochMilli() / period != snapshot.time().toEpochMilli() / period;
  }

  /** False for a table that is younger than its retention. */
  boolean mayHaveExpiredVersions(Instant now) {
    Instant cutoff = now.minus(retention());
    return snapshot.horizon() > 0
        || snapshot.segments().values().stream()
            .anyMatch(segment -> segment.start().isBefore(cutoff));
  }

  boolean mayHaveExpiredPartitions(Instant now) {
    return PartitionExpiry.of(snapshot.definition())
        .filter(
            expiry ->
                snapshot.liveSegments().stream()
                    .anyMatch(segment -> expiry.mayHaveExpired(segment, now)))
        .isPresent();
  }

  /** The indexes and pre-aggregates that miss files which a writer should have covered. */
  List<DataMap> incompleteDataMaps() {
    List<Segment> settled =
        snapshot.liveSegments().stream().filter(segment -> !segment.isStreamed()).toList();
    return snapshot.derived().dataMaps().stream()
        .filter(dataMap -> !dataMap.deferred() && misses(new Coverage(snapshot, dataMap), settled))
        .toList();
  }

  private static boolean misses(Coverage coverage, List<Segment> segments) {
    return segments.stream()
        .anyMatch(
            segment ->
                IntStream.range(0, segment.fileCount())
                    .anyMatch(
                        file ->
                            segment.hasFile(file) && coverage.find(segment.id(), file) == null));
  }

  boolean hasTombstonesToMerge() {
    return !Tombstones.toMerge(snapshot.tombstones()).isEmpty();
  }

  boolean isHandoffDue() {
    return Boolean.parseBoolean(
            MaintenanceSetting.STREAMING_AUTO_HANDOFF.valueIn(
                snapshot.definition().properties(), session))
        && snapshot.liveSegments().stream()
            .anyMatch(segment -> segment.status() == Segment.Status.STREAMING_FINISH);
  }

  /**
   * Someone who has turned {@code AUTO_LOAD_MERGE} off wants the segments left alone, unless the
   * table itself asks for maintenance.
   */
  boolean allowsCompaction() {
    TableProperties properties = snapshot.definition().properties();
    Map<MaintenanceSetting, String> settings = new HashMap<>(session);
    settings.putIfAbsent(MaintenanceSetting.AUTO_LOAD_MERGE, "true");
    return MaintenanceSetting.MAINTENANCE.valueIn(properties, Map.of()).equals("auto")
        || Boolean.parseBoolean(MaintenanceSetting.AUTO_LOAD_MERGE.valueIn(properties, settings));
  }
}
