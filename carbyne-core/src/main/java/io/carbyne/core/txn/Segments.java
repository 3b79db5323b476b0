package io.carbyne.core.txn;

import static java.util.Comparator.naturalOrder;

import io.carbyne.core.log.Draft;
import io.carbyne.core.log.LogReader;
import io.carbyne.core.meta.Commit;
import io.carbyne.core.meta.Segment;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;

/** Deletes entire segments, and restores a table to an earlier version. */
public record Segments(Table table) {
  /** Deletes all of these segments or none, and returns the deleted segments. */
  public List<Segment> deleteByIds(Collection<String> ids) {
    return delete(
        "DELETE SEGMENTS",
        snapshot -> {
          List<Segment> chosen = snapshot.liveSegments(ids);
          refuseUpdates(snapshot, chosen);
          refuseParts(snapshot, chosen);
          return chosen;
        });
  }

  /**
   * Deleting a segment looks like taking its load back, but the rows that a compaction has moved
   * would stay.
   */
  private static void refuseParts(Snapshot snapshot, List<Segment> chosen) {
    for (Segment segment : chosen) {
      Set<String> left = new TreeSet<>(segment.holdersOfMovedFiles(snapshot.segments()));
      chosen.forEach(other -> left.remove(other.id()));
      if (!left.isEmpty()) {
        throw CarbyneException.invalid(
            "Some rows of segment %s have been compacted into segment %s, and would stay in the table. DELETE the rows by a condition, or name that segment too if all its rows are to go.",
            segment.id(), String.join(", ", left));
      }
    }
  }

  /** Deleting an update's segment looks like an undo, but the old rows would not come back. */
  private void refuseUpdates(Snapshot snapshot, List<Segment> chosen) {
    Instant oldest = chosen.stream().map(Segment::start).min(naturalOrder()).orElse(Instant.MAX);
    // The history gives the version to restore, and also reveals update segments that were stored
    // without the flag.
    Map<String, Long> versions = new HashMap<>();
    for (Commit update : table.log().history().updatesSince(oldest, snapshot)) {
      if (!update.operation().endsWith(" OVERWRITE")
          && !update.details().getOrDefault("rows removed", "0").equals("0")) {
        versions.put(update.details().getOrDefault("segment", ""), update.version());
      }
    }
    for (Segment segment : chosen) {
      Long version = versions.get(segment.id());
      if (version != null || segment.updates().holdsUpdates()) {
        throw CarbyneException.invalid(
            "Segment %s holds updated rows. Deleting it would not bring their old values back, and"
                + " would lose the rows. To undo the update, RESTORE the table to %s; to remove the"
                + " rows, DELETE them by a condition.",
            segment.id(), version == null ? "an earlier version" : "version " + (version - 1));
      }
    }
  }

  public List<Segment> deleteStartedBefore(Instant time) {
    return delete(
        "DELETE SEGMENTS",
        snapshot ->
            snapshot.liveSegments().stream().filter(s -> s.start().isBefore(time)).toList());
  }

  public void truncate() {
    table.commit("TRUNCATE", Segments::removeAll);
  }

  /** The deleted keys go too, so that the table can be loaded anew. */
  static void removeAll(Draft draft) {
    remove(draft, draft.base().liveSegments());
    draft.setTombstones(List.of());
  }

  private List<Segment> delete(String operation, Function<Snapshot, List<Segment>> chooser) {
    List<Segment> deleted = new ArrayList<>();
    table.commit(
        operation,
        draft -> {
          deleted.clear();
          deleted.addAll(chooser.apply(draft.base()));
          remove(draft, deleted);
        });
    return deleted;
  }

  private static void remove(Draft draft, List<Segment> segments) {
    segments.forEach(segment -> draft.put(segment.markedForDelete()));
    draft.note("rows removed", segments.stream().mapToLong(Segment::rowCount).sum());
  }

  /**
   * Commits the rows and the definition of an older snapshot. Segment ids and labels used since
   * then stay used.
   */
  public Snapshot restore(Snapshot past) {
    return table.commit(
        "RESTORE",
        draft -> {
          requireRestorable(past, draft.base());
          draft.restore(past);
          draft.note("restored version", past.version());
        });
  }

  /**
   * Refuses an older snapshot unless all its files are sure to be there when a commit on the base
   * succeeds.
   */
  void requireRestorable(Snapshot past, Snapshot base) {
    LogReader log = table.log();
    if (base.tagOf(past.version()).map(log::read).filter(past::equals).isPresent()) {
      return;
    }
    log.requireKept(past.version(), log.oldestReadable(base));
    if (!log.holds(past)) {
      log.requireKept(past.version(), table.snapshot().horizon());
      throw new CarbyneException(
          ErrorCode.COMMIT_CONFLICT,
          ("Version %s is of another table than the one now at %s, so its files are not there."
                  + " Choose a version from DESCRIBE HISTORY.")
              .formatted(past.version(), table.storage().location()));
    }
  }
}
