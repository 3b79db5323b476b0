package io.carbyne.core.log;

import io.carbyne.core.meta.Snapshot;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import io.carbyne.format.storage.Drafts;
import io.carbyne.format.storage.Storage;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The checkpoints of a log, which are saved snapshots. An ordinary checkpoint only summarizes
 * existing entries, so it may be deleted at any time. A start checkpoint replaces the entries
 * before it, which clean-up has deleted.
 */
record Checkpoints(Storage storage) {
  static final int INTERVAL = 50;

  /**
   * The versions of the ordinary checkpoints and of the start checkpoints, each newest first.
   *
   * @param released the version below which a clean-up with no room to commit has deleted files, or
   *     0
   * @param dropping whether the mark of a drop was seen
   */
  record Listing(List<Long> ordinary, List<Long> starts, long released, boolean dropping) {
    static final Listing NONE = new Listing(List.of(), List.of(), 0, false);

    Listing droppingIf(boolean marked) {
      return new Listing(ordinary, starts, released, dropping || marked);
    }

    /** No older version can be read, whatever a snapshot's horizon says. */
    long oldestReadable() {
      return Math.max(start(), released);
    }

    /** No entry from this version on has been deleted. */
    long start() {
      return starts.isEmpty() ? 0 : starts.get(0);
    }

    /** The version of the newest checkpoint of either kind, or -1 if there is none. */
    long newest() {
      return Stream.concat(ordinary.stream(), starts.stream()).max(Long::compare).orElse(-1L);
    }
  }

  LogFolder ordinary() {
    return new LogFolder(storage, TableFolder.CHECKPOINTS, "");
  }

  LogFolder starts() {
    return new LogFolder(storage, TableFolder.CHECKPOINTS, ".start");
  }

  /** Empty files, which can be created on a disk that has no room for a commit. */
  LogFolder horizons() {
    return new LogFolder(storage, TableFolder.CHECKPOINTS, ".horizon");
  }

  Listing list() {
    List<String> names = storage.list(TableFolder.CHECKPOINTS);
    return new Listing(
        ordinary().among(names),
        starts().among(names),
        horizons().among(names).stream().findFirst().orElse(0L),
        names.contains(TableFolder.DROP_MARK_NAME));
  }

  static Snapshot read(LogFolder from, long version) {
    return new Replay(null).apply(from.require(version), from.describe(version)).snapshot();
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
    Entries entries = new Entries(storage);
    LogFolder from = listing.starts().isEmpty() ? entries.flat() : starts();
    Snapshot first = read(from, start);
    if (start > 0
        && !LogFolder.commitId(entries.folderOf(start, first.milestones()).require(start))
            .equals(first.commitId())) {
      throw LogErrors.stray(from.describe(start));
    }
    return first;
  }

  /**
   * Returns null for a damaged or missing checkpoint, since the entries can be replayed instead.
   */
  private @Nullable Snapshot readIfSound(long version) {
    try {
      Snapshot saved = read(ordinary(), version);
      // The checkpoint may be left from a dropped table, if its writer stopped before deleting it.
      return new Entries(storage).holds(saved) ? saved : null;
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
    storage.deleteFiles(
        ordinary().list().stream()
            .filter(version -> !isKept(version, newest))
            .map(ordinary()::path)
            .toList());
  }

  /**
   * Keeps one checkpoint for each power of two, so that the gaps between them grow with their age.
   */
  static boolean isKept(long version, long newest) {
    return (newest - version) / INTERVAL < 2 * Long.lowestOneBit(version / INTERVAL);
  }

  /** Deletes the checkpoints before a start checkpoint, and their writers' temporary files. */
  void deleteBelow(long start) {
    storage.deleteFiles(
        storage.list(TableFolder.CHECKPOINTS).stream()
            .filter(
                name ->
                    Optional.of(Drafts.targetOf(name).orElse(name))
                        .filter(LogFolder.NAME)
                        .filter(file -> LogFolder.versionOf(file) < start)
                        .isPresent())
            .map(name -> TableFolder.CHECKPOINTS + "/" + name)
            .toList());
  }
}
