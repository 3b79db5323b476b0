package io.carbyne.core.log;

import static java.util.Objects.requireNonNull;

import io.carbyne.core.meta.Segment;
import io.carbyne.core.meta.Snapshot;
import java.util.List;

/** Finds the segments to which a commit in the making adds files. */
public final class DraftedSegments {
  private DraftedSegments() {}

  /** As they will be. Its cost does not grow with the number of the table's other segments. */
  public static List<Segment> withNewFiles(Draft draft) {
    // A segment that gains files has a new manifest, so the entry holds all of the segment.
    if (draft.entry().getSegmentsCount() == 0) {
      return List.of();
    }
    Snapshot after = draft.preview();
    return draft.entry().getSegmentsList().stream()
        .map(drafted -> requireNonNull(after.segments().get(drafted.getId())))
        .filter(segment -> segment.isLive() && segment.fileCount() > filesBefore(draft, segment))
        .toList();
  }

  /** The files that the commit adds are numbered from this on. */
  public static int filesBefore(Draft draft, Segment segment) {
    Segment before = draft.base().segments().get(segment.id());
    return before == null ? 0 : before.fileCount();
  }
}
