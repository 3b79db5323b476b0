package io.carbyne.core.log;

import io.carbyne.core.meta.Snapshot;
import io.carbyne.core.proto.EntryProto;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import io.carbyne.format.storage.Storage;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The checkpoints of a log, which are saved snapshots. An ordinary checkpoint only summarizes
 * existing entries, so it may be deleted at any time. A start checkpoint replaces the entries
 * before it, which clean-up has deleted.
 */
record Checkpoints(LogFolder ordinary, LogFolder starts, LogFolder entries) {
  static final int INTERVAL = 50;

  /** The versions of the ordinary checkpoints and of the start checkpoints, each newest first. */
  record Listing(List<Long> ordinary, List<Long> starts) {
    /** No entry from this version on has been deleted. */
    long start() {
      return starts.isEmpty() ? 0 : starts.get(0);
    }

    /** The version of the newest checkpoint of either kind, or -1 if there is none. */
    long newest() {
      return Stream.concat(ordinary.stream(), starts.stream()).max(Long::compare).orElse(-1L);
    }
  }

  Checkpoints(Storage storage, LogFolder entries) {
    this(
        new LogFolder(storage, TableFolder.CHECKPOINTS, ""),
        new LogFolder(storage, TableFolder.CHECKPOINTS, ".start"),
        entries);
  }

  Listing list() {
    List<String> names = ordinary.storage().list(ordinary.folder());
    return new Listing(ordinary.among(names), starts.among(names));
  }

  /**
   * Whether the log has not needed a checkpoint up to this snapshot. Null stands for a log with no
   * entry yet.
   */
  static boolean isYoung(@Nullable Snapshot snapshot) {
    return snapshot == null || (snapshot.version() < INTERVAL && snapshot.horizon() == 0);
  }

  /**
   * As {@link #list}, but skips the listing when no checkpoint can exist, because S3A needs three
   * requests to list a missing folder.
   */
  Listing listAfter(@Nullable Snapshot known) {
    return isYoung(known) && !LogEnd.listed(entries).mayHaveCheckpoints()
        ? new Listing(List.of(), List.of())
        : list();
  }

  /**
   * The newest undamaged saved snapshot up to a version, which must not lie before the log's start.
   */
  Snapshot upTo(Listing listing, long version) {
    for (long at : listing.ordinary()) {
      Snapshot saved = at <= version && at >= listing.start() ? readIfSound(at) : null;
      if (saved != null) {
        return saved;
      }
    }
    return first(listing);
  }

  /** The oldest snapshot that the log can give. */
  Snapshot first(Listing listing) {
    long start = listing.start();
    LogFolder from = listing.starts().isEmpty() ? entries : starts;
    Snapshot first = new Replay(null).apply(from.require(start), from.describe(start)).snapshot();
    if (start > 0 && !LogFolder.commitId(entries.require(start)).equals(first.commitId())) {
      throw LogErrors.stray(from.describe(start));
    }
    return first;
  }

  /**
   * Returns null for a damaged or missing checkpoint, since the entries can be replayed instead.
   */
  private @Nullable Snapshot readIfSound(long version) {
    try {
      EntryProto saved = ordinary.read(version);
      // The checkpoint may be left from a dropped table, if its writer stopped before deleting it.
      return saved != null && entries.holds(version, LogFolder.commitId(saved))
          ? new Replay(null).apply(saved, ordinary.describe(version)).snapshot()
          : null;
    } catch (CarbyneException e) {
      if (e.code() != ErrorCode.CORRUPT) {
        throw e;
      }
      return null;
    }
  }

  static boolean isDue(long version) {
    return version % INTERVAL == 0;
  }

  void thinBefore(long newest) {
    ordinary.list().stream().filter(version -> !isKept(version, newest)).forEach(ordinary::delete);
  }

  /**
   * Keeps one checkpoint for each power of two, so that the gaps between them grow with their age.
   */
  static boolean isKept(long version, long newest) {
    return (newest - version) / INTERVAL < 2 * Long.lowestOneBit(version / INTERVAL);
  }

  /**
   * Deletes the entries and checkpoints before a start checkpoint, and returns the number of
   * entries deleted.
   */
  int trimBefore(long start) {
    deleteBefore(ordinary, start);
    deleteBefore(starts, start);
    return deleteBefore(entries, start);
  }

  private static int deleteBefore(LogFolder files, long start) {
    List<Long> older = files.list().stream().filter(version -> version < start).sorted().toList();
    older.forEach(files::delete);
    return older.size();
  }
}
