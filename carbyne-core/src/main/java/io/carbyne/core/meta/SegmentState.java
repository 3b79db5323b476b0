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
 * @param movedFiles for each file that a compaction took while others stayed, the segment that has
 *     its rows
 */
public record SegmentState(
    Status status,
    Totals live,
    Set<Integer> removedFiles,
    Map<Integer, DeletionVector> deletes,
    String mergedTo,
    Map<Integer, String> movedFiles,
    Updates updates) {
  public SegmentState {
    removedFiles = Set.copyOf(removedFiles);
    deletes = Map.copyOf(deletes);
    movedFiles = Map.copyOf(movedFiles);
  }

  public static SegmentState initial(Totals totals) {
    return new SegmentState(Status.SUCCESS, totals, Set.of(), Map.of(), "", Map.of(), Updates.NONE);
  }

  public SegmentState ended(Status last, String heir) {
    return new SegmentState(last, live, removedFiles, deletes, heir, movedFiles, updates);
  }

  /** With more files removed and some deletion vectors replaced. */
  public SegmentState changed(
      Totals left, Collection<Integer> files, Map<Integer, DeletionVector> vectors) {
    Set<Integer> removed = new HashSet<>(removedFiles);
    removed.addAll(files);
    Map<Integer, DeletionVector> all = new HashMap<>(deletes);
    all.putAll(vectors);
    files.forEach(all::remove);
    return new SegmentState(status, left, removed, all, mergedTo, movedFiles, updates);
  }

  /** With a note of the segments that took the rows of some removed files. */
  public SegmentState moved(Map<Integer, String> heirs) {
    if (heirs.isEmpty()) {
      return this;
    }
    Map<Integer, String> all = new HashMap<>(movedFiles);
    all.putAll(heirs);
    return new SegmentState(status, live, removedFiles, deletes, mergedTo, all, updates);
  }

  long deletedRows() {
    return deletes.values().stream().mapToLong(DeletionVector::rows).sum();
  }

  /** The totals alone, for a segment whose files are gone. */
  SegmentState totalsOnly() {
    // One file for each heir is enough to say where the segment's rows went.
    Map<String, Integer> firstByHeir = new HashMap<>();
    movedFiles.forEach((file, heir) -> firstByHeir.merge(heir, file, Math::min));
    Map<Integer, String> heirs = new HashMap<>();
    firstByHeir.forEach((heir, file) -> heirs.put(file, heir));
    return new SegmentState(
        status,
        new Totals(live.files(), live.rows() - deletedRows(), live.bytes()),
        Set.of(),
        Map.of(),
        mergedTo,
        heirs,
        updates);
  }
}
