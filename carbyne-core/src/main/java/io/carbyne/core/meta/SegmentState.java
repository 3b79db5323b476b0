package io.carbyne.core.meta;

import io.carbyne.core.meta.Segment.Status;
import io.carbyne.core.meta.Segment.Totals;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * What later commits can change of a segment. Files are identified by their number in its manifest.
 *
 * @param live what its files add up to, leaving out the removed ones but not deleted rows
 * @param mergedTo the segment that took over its rows, or empty
 */
public record SegmentState(
    Status status,
    Totals live,
    Set<Integer> removedFiles,
    Map<Integer, DeletionVector> deletes,
    String mergedTo,
    Updates updates) {
  public SegmentState {
    removedFiles = Set.copyOf(removedFiles);
    deletes = Map.copyOf(deletes);
  }

  public static SegmentState initial(Totals totals) {
    return new SegmentState(Status.SUCCESS, totals, Set.of(), Map.of(), "", Updates.NONE);
  }

  public SegmentState ended(Status last, String heir) {
    return new SegmentState(last, live, removedFiles, deletes, heir, updates);
  }

  /** With more files removed and some deletion vectors replaced. */
  public SegmentState changed(
      Totals left, Collection<Integer> files, Map<Integer, DeletionVector> vectors) {
    Set<Integer> removed = new HashSet<>(removedFiles);
    removed.addAll(files);
    Map<Integer, DeletionVector> all = new HashMap<>(deletes);
    all.putAll(vectors);
    files.forEach(all::remove);
    return new SegmentState(status, left, removed, all, mergedTo, updates);
  }

  long deletedRows() {
    return deletes.values().stream().mapToLong(DeletionVector::rows).sum();
  }

  /** The totals alone, for a segment whose files are gone. */
  SegmentState totalsOnly() {
    return new SegmentState(
        status,
        new Totals(live.files(), live.rows() - deletedRows(), live.bytes()),
        Set.of(),
        Map.of(),
        mergedTo,
        updates);
  }
}
