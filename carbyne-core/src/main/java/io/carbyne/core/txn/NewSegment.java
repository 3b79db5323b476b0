package io.carbyne.core.txn;

import static java.util.Objects.requireNonNull;

import io.carbyne.core.manifest.ManifestPart;
import io.carbyne.core.meta.Segment;
import io.carbyne.core.meta.SegmentState;
import io.carbyne.core.meta.SegmentStatistics;
import io.carbyne.core.write.WritePlan;
import io.carbyne.format.file.DataFileWriter;
import io.carbyne.format.filter.Statistics;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A segment whose files are all durable, and that has no id until it is committed. */
public record NewSegment(
    Instant start,
    Duration duration,
    List<Integer> sortedBy,
    List<Integer> clusteredBy,
    Segment.@Nullable Manifest manifest,
    Segment.Totals totals,
    Map<Integer, Statistics> statistics) {
  /** Writes the segment's manifest, unless there are no rows. */
  public static NewSegment write(WritePlan plan, List<ManifestPart> parts, Instant start) {
    Segment.Totals totals = Segment.Totals.ZERO;
    Map<Integer, Statistics> statistics = new HashMap<>();
    for (ManifestPart part : parts) {
      totals = totals.plus(part.totals());
      part.statistics().forEach((id, field) -> statistics.merge(id, field, Statistics::merge));
    }
    String path = plan.folder() + "/index" + DataFileWriter.SUFFIX;
    Segment.Manifest manifest =
        totals.rows() == 0
            ? null
            : ManifestPart.writeManifest(parts, plan.definition(), plan.storage(), path);
    return new NewSegment(
        start,
        Duration.between(start, Instant.now()),
        plan.sortedBy(),
        plan.clusteredBy(),
        manifest,
        totals,
        statistics);
  }

  public boolean isEmpty() {
    return manifest == null;
  }

  /** Returns a copy with another start time. */
  public NewSegment startedAt(Instant time) {
    return new NewSegment(time, duration, sortedBy, clusteredBy, manifest, totals, statistics);
  }

  public Segment named(String id, int schema) {
    return new Segment(
        id,
        start,
        duration,
        schema,
        sortedBy,
        clusteredBy,
        requireNonNull(manifest),
        SegmentStatistics.of(statistics),
        SegmentState.initial(totals));
  }
}
