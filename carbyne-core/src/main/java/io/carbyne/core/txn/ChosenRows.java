package io.carbyne.core.txn;

import static java.util.Objects.requireNonNull;

import io.carbyne.core.manifest.DeletionReader;
import io.carbyne.core.manifest.DeletionVectors;
import io.carbyne.core.meta.DeletionVector;
import io.carbyne.core.meta.Segment;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.core.scan.RowAddresses;
import io.carbyne.core.scan.RowSet;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * Some rows, named by segment, file and position. Unlike addresses, these names hold from version
 * to version, and follow a compaction.
 */
final class ChosenRows {
  private final Table table;
  private final Map<String, Map<Integer, RoaringBitmap>> bySegment = new TreeMap<>();

  /**
   * A whole file is chosen by all its positions. These are its rows that were deleted already,
   * which are read only if the file is compacted.
   */
  private final Map<String, Map<Integer, DeletionVector>> deletedBefore = new HashMap<>();

  ChosenRows(Table table) {
    this.table = table;
  }

  /** Adds live rows, given by their addresses in a snapshot. */
  ChosenRows add(RowSet rows, Snapshot snapshot) {
    RowAddresses addresses = new RowAddresses(snapshot);
    for (int number : rows.files().toArray()) {
      Segment segment = addresses.segmentOf(number);
      int file = number - addresses.firstFileOf(segment);
      RoaringBitmap positions = rows.positionsIn(number);
      DeletionVector deleted = segment.deletesOf(file);
      if (positions == null && deleted != null) {
        deletedBefore.computeIfAbsent(segment.id(), id -> new HashMap<>()).put(file, deleted);
      }
      add(
          segment.id(),
          file,
          positions != null
              ? positions
              : RoaringBitmap.bitmapOfRange(0, table.allFiles(segment).get(file).rowCount()));
    }
    return this;
  }

  /** Adds rows whose files have their numbers in one segment. */
  ChosenRows add(RowSet rows, String segment) {
    rows.files()
        .forEach(file -> add(segment, file, requireNonNull(rows.positionsIn(file)).clone()));
    return this;
  }

  /**
   * A bitmap is never changed, since the deletion vectors of an earlier attempt are known by
   * theirs.
   */
  private void add(String segment, int file, RoaringBitmap positions) {
    bySegment
        .computeIfAbsent(segment, id -> new TreeMap<>())
        .merge(file, positions, (some, more) -> RoaringBitmap.or(some, more));
  }

  Map<String, Map<Integer, RoaringBitmap>> bySegment() {
    return bySegment;
  }

  long count() {
    return bySegment.keySet().stream().mapToLong(this::countIn).sum();
  }

  long countIn(String segment) {
    return bySegment.getOrDefault(segment, Map.of()).values().stream()
            .mapToLong(RoaringBitmap::getLongCardinality)
            .sum()
        - deletedBefore.getOrDefault(segment, Map.of()).values().stream()
            .mapToLong(DeletionVector::rows)
            .sum();
  }

  /**
   * Follows the rows into the segments that compactions have made since. A row that was deleted
   * before it could be moved is left out.
   *
   * @return false if a compaction's record of its moves is gone or damaged
   */
  boolean follow(Snapshot now) {
    for (String id = nextHeir(now); id != null; id = nextHeir(now)) {
      Segment heir = now.segments().get(id);
      if (heir == null || heir.isCleaned() || !followInto(heir, now)) {
        return false;
      }
    }
    // A segment that has left the list may have been compacted, and nothing says where to.
    return now.segments().keySet().containsAll(bySegment.keySet());
  }

  /** A segment to which some of the rows have moved, or null if there is none. */
  private @Nullable String nextHeir(Snapshot now) {
    return bySegment.entrySet().stream()
        .flatMap(
            files ->
                files.getValue().keySet().stream()
                    .flatMap(file -> Stream.ofNullable(heirOf(now, files.getKey(), file))))
        .findFirst()
        .orElse(null);
  }

  private static @Nullable String heirOf(Snapshot now, String id, int file) {
    Segment segment = now.segments().get(id);
    return segment == null ? null : segment.heirOf(file);
  }

  private boolean followInto(Segment heir, Snapshot now) {
    try {
      MovedRows moves = MovedRows.into(table.storage(), heir);
      RowSet old = new RowSet();
      bySegment.forEach(
          (id, files) -> {
            for (int file : List.copyOf(files.keySet())) {
              if (heir.id().equals(heirOf(now, id, file))) {
                Map<Integer, DeletionVector> deleted = deletedBefore.get(id);
                old.add(
                    moves.numberOf(id, file),
                    RoaringBitmap.andNot(
                        requireNonNull(files.remove(file)),
                        DeletionVectors.read(
                            table.storage(), deleted == null ? null : deleted.remove(file))));
              }
            }
          });
      bySegment.values().removeIf(Map::isEmpty);
      add(moves.find(old, table.tasks()), heir.id());
      return true;
    } catch (CarbyneException e) {
      if (e.code() != ErrorCode.NOT_FOUND && e.code() != ErrorCode.CORRUPT) {
        throw e;
      }
      return false;
    }
  }

  /** Leaves out the rows that a snapshot no longer has. */
  void retainLiveIn(Snapshot now) {
    try (DeletionReader deletes = new DeletionReader(table.storage())) {
      bySegment.forEach(
          (id, files) -> {
            Segment segment = now.liveSegment(id);
            files.replaceAll(
                (file, rows) ->
                    segment == null || !segment.hasFile(file)
                        ? new RoaringBitmap()
                        : RoaringBitmap.andNot(rows, deletes.read(segment.deletesOf(file))));
            files.values().removeIf(RoaringBitmap::isEmpty);
          });
    }
    bySegment.values().removeIf(Map::isEmpty);
  }
}
