package io.carbyne.core.maintain;

import io.carbyne.core.meta.Partition;
import io.carbyne.core.meta.Segment;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.core.scan.TableReader;
import io.carbyne.format.filter.Statistics;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Chooses the files to rewrite next, for each kind of compaction that works by files. */
final class FilePolicy {
  /** Larger files make no scan quicker, and would leave a compaction too few tasks. */
  private static final long MAX_TARGET_BYTES = 256 << 20;

  /** What a statement copies without a second thought. */
  private static final long CHEAP_BYTES = 8 << 20;

  /** The same for maintenance, which runs far more often. */
  private static final long CHEAP_ROUTINE_BYTES = 1 << 20;

  /** A statement rewrites a file that has lost this share of its rows. */
  private static final double DELETED_SHARE = 0.1;

  /** The deleted rows that maintenance lets a table hold, as a share of its live rows. */
  private static final double MAX_DEAD_SHARE = 0.15;

  /** Fewer rows than this cost a scan nothing that anyone would notice. */
  private static final long MIN_DEAD_ROWS = 10_000;

  /** Maintenance merges a partition's small files once they are of this many segments. */
  private static final int MIN_SEGMENTS = 8;

  /** Or once they are this many, of however few segments. */
  private static final int MIN_FILES = 64;

  /**
   * Maintenance looks for small files only in this many segments, so that its cost does not grow
   * with the table's age.
   */
  private static final int MAX_RECENT_SEGMENTS = 256;

  private final TableReader table;
  private final CompactionPolicy segments;
  private final Snapshot snapshot;
  private final int parallelism;

  FilePolicy(TableReader table, CompactionPolicy segments, int parallelism) {
    this.table = table;
    this.segments = segments;
    this.snapshot = segments.snapshot();
    this.parallelism = parallelism;
  }

  /**
   * All that is worth doing in some partitions: small files, files with many deletes, and files
   * that are out of order.
   */
  CompactionInput optimize(Predicate<Partition> partitions) {
    FileGroupPlanner planner =
        planner(CHEAP_BYTES, file -> !file.inOrder() || hasManyDeletes(file), small -> true);
    List<Segment> candidates =
        Stream.concat(segments.candidates().stream(), segments.finishedStreaming().stream())
            .toList();
    return first(
        segments.byNearbyDays(candidates),
        files ->
            planner.mergesAndOverlaps(
                files.stream().filter(file -> partitions.test(partitionOf(file))).toList()));
  }

  /** Leaves out the file's bucket. */
  private Partition partitionOf(LiveFile file) {
    return new Partition(
        file.partition().values().subList(0, snapshot.definition().partitioning().size()));
  }

  private static boolean hasManyDeletes(LiveFile file) {
    return file.deletedRows() > (file.bytes() <= CHEAP_BYTES ? 0 : DELETED_SHARE * file.rows());
  }

  /**
   * The small files of one segment. A segment that a major compaction could merge with another
   * stays in one piece, or the next would merge its parts.
   */
  CompactionInput smallFilesOfOneSegment() {
    FileGroupPlanner planner = planner(CHEAP_BYTES, file -> false, small -> true);
    for (Segment segment : segments.candidates()) {
      List<LiveFile> files = segment.live().files() > 1 ? filesOf(List.of(segment)) : List.of();
      List<List<LiveFile>> groups = new ArrayList<>(planner.merges(files));
      if (!groups.isEmpty()) {
        if (LiveFile.liveBytes(files) < segments.majorBytes()) {
          Set<LiveFile> merged = groups.stream().flatMap(List::stream).collect(Collectors.toSet());
          files.stream()
              .filter(file -> !merged.contains(file))
              .forEach(file -> groups.add(List.of(file)));
        }
        return CompactionInput.of(snapshot, groups);
      }
    }
    return CompactionInput.NOTHING;
  }

  /**
   * One segment's files that hold deleted rows. A streaming segment is taken whole, which hands it
   * off.
   */
  CompactionInput purge() {
    for (Segment segment : snapshot.liveSegments()) {
      if (!segments.allowed().test(segment) || segment.isIntact()) {
        continue;
      }
      if (segment.status() == Segment.Status.STREAMING_FINISH) {
        return CompactionInput.whole(List.of(segment));
      } else if (!segment.isStreamed() && !segment.state().deletes().isEmpty()) {
        return CompactionInput.of(
            snapshot,
            planner(0, file -> file.deletedRows() > 0, small -> false)
                .rewrites(filesOf(List.of(segment))));
      }
    }
    return CompactionInput.NOTHING;
  }

  /**
   * What keeps a table quick to scan at a low cost to its writers: many small files, and deleted
   * rows once the table has too many.
   */
  CompactionInput routine() {
    List<Segment> candidates = segments.candidates();
    boolean dropsDeadRows = hasTooManyDeadRows(candidates);
    List<Segment> recent = recentWithSmallFiles(candidates);
    Set<String> recentIds = idsOf(recent.stream());
    Set<String> newestIds = idsOf(newestFirst(candidates).limit(MIN_SEGMENTS));
    List<Segment> examined =
        candidates.stream()
            .filter(
                segment ->
                    recentIds.contains(segment.id()) || (dropsDeadRows && deadRows(segment) > 0))
            .toList();
    return first(
        segments.byNearbyDays(examined),
        files -> {
          Set<Partition> growing =
              files.stream()
                  .filter(file -> newestIds.contains(file.segment()))
                  .map(LiveFile::partition)
                  .collect(Collectors.toSet());
          // A partition that writers have left behind would wait for more files for ever.
          boolean isPartitioned = !snapshot.definition().partitioning().isEmpty();
          return planner(
                  CHEAP_ROUTINE_BYTES,
                  file ->
                      dropsDeadRows && file.deletedRows() > MAX_DEAD_SHARE / 2 * file.liveRows(),
                  small ->
                      areMany(small)
                          || (isPartitioned && !growing.contains(small.get(0).partition())))
              .merges(files);
        });
  }

  /**
   * Whether {@link #routine} may find work after the write that followed an earlier version, judged
   * by the snapshots alone. They do not say which partitions the files are in, so a partitioned
   * table is looked at once in several loads.
   */
  boolean mayNeedRoutine(Snapshot before) {
    List<Segment> candidates = segments.candidates();
    if (hasTooManyDeadRows(candidates)) {
      return true;
    }
    int loadsPerLook = snapshot.definition().partitioning().isEmpty() ? 1 : MIN_SEGMENTS;
    if (before.nextSegmentId() / loadsPerLook == snapshot.nextSegmentId() / loadsPerLook) {
      return false;
    }
    FileGroupPlanner planner = planner(CHEAP_ROUTINE_BYTES, file -> false, FilePolicy::areMany);
    return segments.byNearbyDays(recentWithSmallFiles(candidates)).stream()
        .anyMatch(
            near ->
                !planner
                    .merges(near.stream().flatMap(FilePolicy::guessedFiles).toList())
                    .isEmpty());
  }

  /** A segment's files as if they were all alike. */
  private static Stream<LiveFile> guessedFiles(Segment segment) {
    Segment.Totals live = segment.live();
    return IntStream.range(0, Math.min(MIN_FILES, live.files()))
        .mapToObj(
            number ->
                new LiveFile(
                    segment.id(),
                    number,
                    new Partition(List.of()),
                    live.bytes() / live.files(),
                    live.rows(),
                    deadRows(segment),
                    true,
                    Statistics.EMPTY));
  }

  private static boolean areMany(List<LiveFile> small) {
    return small.size() >= MIN_FILES
        || small.stream().map(LiveFile::segment).distinct().count() >= MIN_SEGMENTS;
  }

  private List<Segment> recentWithSmallFiles(List<Segment> candidates) {
    return newestFirst(candidates)
        .filter(
            segment ->
                FileGroupPlanner.isSmall(
                    (long) CompactionPolicy.bytesLeft(segment)
                        / Math.max(1, segment.live().files()),
                    targetBytes()))
        .limit(MAX_RECENT_SEGMENTS)
        .sorted(Segment.BY_ID)
        .toList();
  }

  private static Stream<Segment> newestFirst(List<Segment> some) {
    return some.stream()
        .sorted(Comparator.comparing(Segment::start).thenComparing(Segment.BY_ID).reversed());
  }

  private static Set<String> idsOf(Stream<Segment> some) {
    return some.map(Segment::id).collect(Collectors.toSet());
  }

  private static boolean hasTooManyDeadRows(List<Segment> candidates) {
    long dead = candidates.stream().mapToLong(FilePolicy::deadRows).sum();
    return dead > MIN_DEAD_ROWS
        && dead > MAX_DEAD_SHARE * candidates.stream().mapToLong(Segment::rowCount).sum();
  }

  private static long deadRows(Segment segment) {
    return segment.live().rows() - segment.rowCount();
  }

  private FileGroupPlanner planner(
      long cheapBytes, Predicate<LiveFile> mustRewrite, Predicate<List<LiveFile>> areEnough) {
    return new FileGroupPlanner(targetBytes(), cheapBytes, mustRewrite, areEnough);
  }

  private long targetBytes() {
    return Math.min(MAX_TARGET_BYTES, snapshot.definition().properties().fileBytes());
  }

  /**
   * Plans the first list of segments that has work. One commit takes only so many groups, so that a
   * failure loses little.
   */
  private CompactionInput first(
      List<List<Segment>> choices, Function<List<LiveFile>, List<List<LiveFile>>> plan) {
    for (List<Segment> choice : choices) {
      List<List<LiveFile>> groups = plan.apply(filesOf(choice));
      int count = 0;
      for (double bytes = 0;
          count < groups.size() && bytes < (double) segments.majorBytes() * parallelism;
          count++) {
        bytes += LiveFile.liveBytes(groups.get(count));
      }
      if (count > 0) {
        return CompactionInput.of(snapshot, groups.subList(0, count));
      }
    }
    return CompactionInput.NOTHING;
  }

  private List<LiveFile> filesOf(List<Segment> some) {
    return LiveFile.of(table, snapshot, some);
  }
}
