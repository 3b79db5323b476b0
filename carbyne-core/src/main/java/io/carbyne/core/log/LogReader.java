package io.carbyne.core.log;

import io.carbyne.core.meta.Snapshot;
import io.carbyne.core.proto.EntryProto;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import io.carbyne.format.storage.Storage;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads a table's snapshots from its log, and remembers the newest snapshot that it has seen. */
public final class LogReader {
  private static final int ENTRIES_AT_ONCE = 16;

  private final Storage storage;
  final LogFolder entries;
  final Checkpoints checkpoints;
  final TableFolder folder;
  private volatile @Nullable Snapshot remembered;

  public LogReader(Storage storage) {
    this.storage = storage;
    this.entries = new LogFolder(storage, TableFolder.LOG, "");
    this.checkpoints = new Checkpoints(storage, entries);
    this.folder = new TableFolder(storage);
  }

  /** Whether there is a table here, even a damaged or half-dropped one. */
  public boolean exists() {
    storage.refresh(TableFolder.LOG);
    return entries.has(0)
        || checkpoints.list().newest() >= 0
        || entries.newest() >= 0
        || folder.isBeingDropped();
  }

  public Snapshot latest() {
    storage.refresh(TableFolder.LOG);
    Snapshot known = remembered;
    Snapshot caughtUp = known == null ? null : catchUp(known);
    Snapshot latest = caughtUp != null ? caughtUp : readAfresh();
    remembered = latest;
    return latest;
  }

  private Snapshot readAfresh() {
    Snapshot latest;
    try {
      latest = despiteTrimming(this::readListed);
    } catch (CarbyneException e) {
      // A concurrent drop deletes files while they are being read.
      if (e.code() == ErrorCode.CORRUPT) {
        requireNotDropping();
        if (!exists()) {
          throw noTable();
        }
      }
      throw e;
    }
    requireNotDropping();
    return latest;
  }

  private Snapshot readListed(Checkpoints.Listing saved) {
    long listed = Math.max(saved.newest(), entries.newest());
    if (listed < 0) {
      requireNotDropping();
      throw noTable();
    }
    return advance(checkpoints.upTo(saved, listed), listed);
  }

  /** The newest snapshot, from an older one. Null if it must be read afresh. */
  private @Nullable Snapshot catchUp(Snapshot known) {
    long furthest = known.version() + Checkpoints.INTERVAL;
    LogEnd end =
        Checkpoints.isYoung(known)
            ? LogEnd.listed(entries)
            : LogEnd.probed(entries, folder, known.version(), furthest);
    if (end.dropping() || end.newest() < known.version() || end.newest() > furthest) {
      return null;
    }
    try {
      Snapshot latest = advance(known, end.newest());
      // Both checks must come last. A drop and a clean-up delete the oldest entries first, so if
      // either hid the log's end, it has also deleted the known entry, although a delayed write may
      // have recreated that entry.
      List<Supplier<Boolean>> checks = new ArrayList<>(List.of(() -> holds(known)));
      if (end.mayHaveCheckpoints() || end.newest() > known.version()) {
        checks.add(
            () -> {
              Checkpoints.Listing saved = checkpoints.listAfter(known);
              return saved.start() <= known.version() && saved.newest() <= end.newest();
            });
      }
      return storage.inParallel(checks).contains(false) ? null : latest;
    } catch (CarbyneException e) {
      if (e.code() != ErrorCode.CORRUPT) {
        throw e;
      }
      return null;
    }
  }

  /** Reads from the log's start on, and again if clean-up has moved the start meanwhile. */
  <T> T despiteTrimming(Function<Checkpoints.Listing, T> reading) {
    for (Checkpoints.Listing before = checkpoints.list(), after; ; before = after) {
      try {
        T result = reading.apply(before);
        after = checkpoints.list();
        if (after.start() == before.start()) {
          return result;
        }
      } catch (CarbyneException e) {
        after = checkpoints.list();
        if (after.start() == before.start()) {
          throw e;
        }
      }
    }
  }

  void remember(Snapshot snapshot) {
    remembered = snapshot;
  }

  /**
   * Whether a snapshot is one of this table's versions, and not of a table that was here before.
   */
  public boolean holds(Snapshot snapshot) {
    return entries.holds(snapshot.version(), snapshot.commitId());
  }

  private void requireNotDropping() {
    if (folder.isBeingDropped()) {
      throw new CarbyneException(
          ErrorCode.NOT_FOUND,
          "The table at %s is being dropped. If that drop was interrupted, drop it again."
              .formatted(storage.location()));
    }
  }

  private CarbyneException noTable() {
    return new CarbyneException(
        ErrorCode.NOT_FOUND,
        "There is no Carbyne table at %s. Check the path, or create the table."
            .formatted(storage.location()));
  }

  public Snapshot at(long version) {
    Snapshot latest = latest();
    if (version < 0 || version > latest.version()) {
      throw new CarbyneException(
          ErrorCode.NOT_FOUND,
          "The table at %s has no version %s. Choose one from %s to %s."
              .formatted(storage.location(), version, latest.horizon(), latest.version()));
    }
    if (version == latest.version()) {
      return latest;
    }
    return despiteTrimming(
        saved -> {
          requireKept(version, Math.max(saved.start(), latest.horizon()));
          return advance(checkpoints.upTo(saved, version), version);
        });
  }

  /** Refuses a version that lies below a horizon. */
  public void requireKept(long version, long horizon) {
    if (version < horizon) {
      throw new CarbyneException(
          ErrorCode.VERSION_EXPIRED,
          "Version %s of the table at %s has been cleaned by CLEAN FILES. Choose one from %s on, and keep versions longer with RETAIN_HOURS."
              .formatted(version, storage.location(), horizon));
    }
  }

  public History history() {
    return new History(this);
  }

  String location() {
    return storage.location();
  }

  Snapshot advance(Snapshot from, long until) {
    if (until <= from.version()) {
      return from;
    }
    Replay replay = new Replay(from);
    for (long first = from.version() + 1; first <= until; first += ENTRIES_AT_ONCE) {
      for (EntryProto entry :
          entries.require(first, Math.min(until, first + ENTRIES_AT_ONCE - 1))) {
        replay.apply(entry, entries.describe(entry.getVersion()));
      }
    }
    return replay.snapshot();
  }
}
