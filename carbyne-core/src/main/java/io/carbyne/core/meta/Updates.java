package io.carbyne.core.meta;

import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * How updates have affected a segment. An update deletes a row from its segment and writes the new
 * version to another, so deleting either segment has surprising results.
 *
 * @param holdsUpdates whether it has the new versions of rows whose old versions are deleted
 * @param movedRows how many of its rows updates have written anew in other segments
 */
public record Updates(boolean holdsUpdates, long movedRows) {
  public static final Updates NONE = new Updates(false, 0);

  /** Computes the value for the segment that a compaction makes from some sources. */
  public static Updates ofCompacted(List<Segment> sources, Snapshot table) {
    Set<String> ids = sources.stream().map(Segment::id).collect(Collectors.toSet());
    boolean updatesElsewhere =
        table.liveSegments().stream()
            .anyMatch(other -> other.updates().holdsUpdates && !ids.contains(other.id()));
    boolean gathersUpdates = sources.stream().anyMatch(source -> source.updates().holdsUpdates);
    // Once updated rows are merged with the loads that they came from, they count as those loads'
    // rows again.
    boolean rejoinsLoads =
        sources.stream().map(Segment::updates).anyMatch(it -> !it.holdsUpdates && it.movedRows > 0)
            && table.liveSegments().stream()
                .noneMatch(other -> other.updates().movedRows > 0 && !ids.contains(other.id()));
    return new Updates(
        gathersUpdates && !rejoinsLoads,
        gathersUpdates && !updatesElsewhere
            ? 0
            : sources.stream().mapToLong(source -> source.updates().movedRows).sum());
  }

  /**
   * As {@link #ofCompacted}, where only the sources in {@code ended} gave all their files. The
   * others go on counting their moved rows.
   */
  public static Updates ofCompactedFiles(List<Segment> sources, List<Segment> ended) {
    return new Updates(
        sources.stream().anyMatch(source -> source.updates().holdsUpdates),
        ended.stream().mapToLong(source -> source.updates().movedRows).sum());
  }

  public Updates plusMoved(long rows) {
    return new Updates(holdsUpdates, movedRows + rows);
  }
}
