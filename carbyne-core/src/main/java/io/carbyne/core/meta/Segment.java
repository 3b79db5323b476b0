package io.carbyne.core.meta;

import java.io.Serializable;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What one load, insert, update or compaction added.
 *
 * @param schema the number of the schema that its files were written with
 * @param sortedBy the ids of the columns that each of its files is sorted by
 * @param clusteredBy the ids of the columns that each of its files is clustered by, which promises
 *     no order
 * @param statistics by field id, over all that was written, whatever has been deleted since
 */
public record Segment(
    String id,
    Instant start,
    Duration duration,
    int schema,
    List<Integer> sortedBy,
    List<Integer> clusteredBy,
    Manifest manifest,
    SegmentStatistics statistics,
    SegmentState state) {
  public static final Comparator<Segment> BY_ID = Comparator.comparing(SegmentId::of);

  private static final Manifest NO_MANIFEST = new Manifest("", 0, 0);

  public Segment {
    sortedBy = List.copyOf(sortedBy);
    clusteredBy = List.copyOf(clusteredBy);
  }

  /** Whether its rows are part of the table. */
  public enum Status {
    SUCCESS("Success"),
    /** The segment is open, and receives the files of each new micro-batch. */
    STREAMING("Streaming"),
    /** The segment is closed to new micro-batches, and waits for handoff. */
    STREAMING_FINISH("Streaming Finish"),
    MARKED_FOR_DELETE("Marked for Delete"),
    COMPACTED("Compacted");

    private final String label;

    Status(String label) {
      this.label = label;
    }

    public String label() {
      return label;
    }
  }

  /** The file that lists a segment's data files. */
  public record Manifest(String path, long length, int footerChecksum) {}

  /** The sum of some data files. */
  public record Totals(int files, long rows, long bytes) implements Serializable {
    public static final Totals ZERO = new Totals(0, 0, 0);

    public Totals plus(Totals other) {
      return new Totals(files + other.files, rows + other.rows, bytes + other.bytes);
    }

    Totals minus(Totals other) {
      return new Totals(files - other.files, rows - other.rows, bytes - other.bytes);
    }
  }

  public Status status() {
    return state.status();
  }

  public boolean isLive() {
    return status() == Status.SUCCESS || isStreamed();
  }

  /**
   * Whether it holds micro-batches as they were written: small files, neither sorted nor indexed.
   */
  public boolean isStreamed() {
    return status() == Status.STREAMING || status() == Status.STREAMING_FINISH;
  }

  /** The same segment, closed to more micro-batches if it was open. */
  public Segment finished() {
    return status() == Status.STREAMING ? with(state.ended(Status.STREAMING_FINISH, "")) : this;
  }

  /**
   * The totals of the segment's files. Removed files are left out, but deleted rows still count.
   */
  public Totals live() {
    return state.live();
  }

  /** The rows that have not been deleted. */
  public long rowCount() {
    return live().rows() - state.deletedRows();
  }

  /** The files that it was written with. */
  public int fileCount() {
    return live().files() + state.removedFiles().size();
  }

  /** Whether it has lost no row, so that its statistics are exactly those of its rows. */
  public boolean isIntact() {
    return state.removedFiles().isEmpty() && state.deletes().isEmpty();
  }

  /** Whether the file of this number is part of the table. */
  public boolean hasFile(int file) {
    return isLive() && file < fileCount() && !state.removedFiles().contains(file);
  }

  public @Nullable DeletionVector deletesOf(int file) {
    return state.deletes().get(file);
  }

  public Updates updates() {
    return state.updates();
  }

  /** Whether clean-up has released the segment's files for deletion. */
  public boolean isCleaned() {
    return manifest.equals(NO_MANIFEST);
  }

  public Segment markedForDelete() {
    return with(state.ended(Status.MARKED_FOR_DELETE, ""));
  }

  public Segment compactedInto(String heir) {
    return with(state.ended(Status.COMPACTED, heir));
  }

  /** The segment after a compaction has moved the rows of some or all of its live files. */
  public Segment afterMoving(Collection<DataFile> files, String heir) {
    if (files.size() == live().files()) {
      return compactedInto(heir);
    }
    Map<Integer, String> moved =
        files.stream().collect(Collectors.toMap(DataFile::number, file -> heir));
    return with(without(files, Map.of()).state.moved(moved));
  }

  /** The segment to which a compaction moved a file's rows, or null if none did. */
  public @Nullable String heirOf(int file) {
    return status() == Status.COMPACTED && !state.removedFiles().contains(file)
        ? state.mergedTo()
        : state.movedFiles().get(file);
  }

  /**
   * The segments that may now have the rows of its moved files. One that the table has forgotten
   * counts too, since nothing says where its rows went.
   */
  public Set<String> holdersOfMovedFiles(Map<String, Segment> segments) {
    Set<String> holders = new TreeSet<>();
    Set<String> passed = new HashSet<>();
    Deque<String> heirs = new ArrayDeque<>(state.movedFiles().values());
    while (!heirs.isEmpty()) {
      String id = heirs.pop();
      Segment heir = segments.get(id);
      if (heir == null || heir.isLive()) {
        holders.add(id);
      }
      if (heir != null && passed.add(id)) {
        heirs.addAll(heir.state().movedFiles().values());
        if (heir.status() == Status.COMPACTED) {
          heirs.add(heir.state().mergedTo());
        }
      }
    }
    return holders;
  }

  /**
   * The record that the table's history keeps after clean-up. It holds none of the segment's
   * values.
   */
  public Segment cleaned() {
    return new Segment(
        id,
        start,
        duration,
        schema,
        List.of(),
        List.of(),
        NO_MANIFEST,
        SegmentStatistics.NONE,
        state.totalsOnly());
  }

  /** The segment without some of its live files, and with new deletion vectors for others. */
  public Segment without(Collection<DataFile> files, Map<Integer, DeletionVector> vectors) {
    if (files.size() == live().files()) {
      return markedForDelete();
    }
    Totals left =
        files.stream()
            .map(file -> new Totals(1, file.rowCount(), file.length()))
            .reduce(live(), Totals::minus);
    return with(state.changed(left, files.stream().map(DataFile::number).toList(), vectors));
  }

  public Segment with(Updates changed) {
    return with(
        new SegmentState(
            status(),
            live(),
            state.removedFiles(),
            state.deletes(),
            state.mergedTo(),
            state.movedFiles(),
            changed));
  }

  public Segment with(SegmentState changed) {
    return new Segment(
        id, start, duration, schema, sortedBy, clusteredBy, manifest, statistics, changed);
  }
}
