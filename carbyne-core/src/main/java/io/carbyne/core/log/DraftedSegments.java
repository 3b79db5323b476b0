package io.carbyne.core.log;

import static java.util.Objects.requireNonNull;

import io.carbyne.core.meta.Segment;
import io.carbyne.core.meta.Snapshot;
import java.util.List;

/** Finds the segments to which a commit in the making adds files. */
public final class DraftedSegments {
  private DraftedSegments() {}

  /**
   * Returns the segments that gain files, in their state after the commit. The cost does not grow
   * with the number of other segments.
   */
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

  /** The segment's file count before the commit, which is also the number of its first new file. */
  public static int filesBefore(Draft draft, Segment segment) {
    Segment before = draft.base().segments().get(segment.id());
    return before == null ? 0 : before.fileCount();
  }
}
