package io.carbyne.core.log;

import io.carbyne.core.meta.Segment;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.core.proto.MilestonesProto;
import java.util.List;

/**
 * What a commit adds to its entry so that neither the log's folder nor a snapshot grows without
 * bound.
 */
final class LogGrowth {
  /** How many segments that have left the table stay in the list until they are cleaned. */
  static final int MAX_ENDED_SEGMENTS = 200;

  private LogGrowth() {}

  static void limit(Draft draft) {
    Snapshot base = draft.base();
    MilestonesProto.Builder milestones = draft.entry().getMilestones().toBuilder();
    if (milestones.getFirstNested() == 0 && draft.version() + 1 >= Entries.FIRST_NESTED) {
      milestones.setFirstNested(draft.version() + 1);
    }
    // The list is cut just before a checkpoint would store it.
    if (milestones.getFirstNested() > 0 && Checkpoints.isDue(draft.version())) {
      Snapshot next = draft.preview();
      List<Segment> ended =
          base.segments().values().stream()
              .filter(
                  segment ->
                      !segment.isLive()
                          && !segment.isCleaned()
                          && segment.equals(next.segments().get(segment.id())))
              .toList();
      if (ended.size() > MAX_ENDED_SEGMENTS) {
        ended.subList(0, ended.size() - MAX_ENDED_SEGMENTS).forEach(draft::forget);
        milestones.setForgetting(draft.version());
      }
    }
    draft.entry().setMilestones(milestones);
  }
}
