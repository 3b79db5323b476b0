package io.carbyne.core.log;

import io.carbyne.core.meta.Snapshot;
import io.carbyne.core.meta.Tag;
import io.carbyne.core.proto.EntryProto;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import io.carbyne.format.storage.Storage;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads a table's snapshots from its log, and remembers the newest snapshot that it has seen. */
public final class LogReader {
  private static final int ENTRIES_AT_ONCE = 16;

  /** For this long, a commit tries the version in memory before it asks for a newer one. */
  private static final Duration RECENT = Duration.ofSeconds(5);

  private final Storage storage;
  final Entries entries;
  final Checkpoints checkpoints;
  final TableFolder folder;
  private volatile @Nullable Seen remembered;

  /**
   * A head, and the {@link System#nanoTime} at which it was the newest.
   *
   * @param end a look at the log that ended at the head, and after which the head's own entry was
   *     read
   */
  private record Seen(Head head, long nanos, @Nullable LogEnd end) {}

  public LogReader(Storage storage) {
    this.storage = storage;
    this.entries = new Entries(storage);
    this.checkpoints = new Checkpoints(storage);
    this.folder = new TableFolder(storage);
  }

  /** Whether there is a table here, even a damaged or dropped one. */
  public boolean exists() {
    storage.refresh(TableFolder.LOG);
    if (entries.flat().has(0)) {
      return true;
    }
    Checkpoints.Listing saved = checkpoints.list();
    return saved.newest() >= 0
        || saved.dropping()
        || entries.newestAbove(-1) >= 0
        || storage.exists(TableFolder.DROP_MARK);
  }

  public Snapshot latest() {
    return requireNotDropped(latestEvenIfDropped());
  }

  /**
   * As {@link #latest}, but also gives a table that is kept only so that its drop can be undone.
   */
  public Snapshot latestEvenIfDropped() {
    return head().snapshot();
  }

  Snapshot requireNotDropped(Snapshot snapshot) {
    if (snapshot.droppedAt().isPresent()) {
      throw new CarbyneException(
          ErrorCode.NOT_FOUND,
          "The table at %s was dropped. UNDROP TABLE brings it back."
              .formatted(storage.location()));
    }
    return snapshot;
  }

  Head head() {
    Seen seen = remembered;
    Head known = seen == null ? null : seen.head();
    storage.refresh(known == null ? TableFolder.LOG : entries.after(known.snapshot()).folder());
    Seen now =
        seen == null
            ? null
            : isUnchanged(seen)
                ? new Seen(seen.head(), System.nanoTime(), seen.end())
                : catchUp(seen.head(), false);
    if (now == null) {
      // The hint is read first, so every entry that it names was committed before the log is read.
      Hint hint = Hint.read(storage);
      Head hinted = hint.head(checkpoints);
      now = hinted == null ? null : catchUp(hinted, true);
      now = now != null ? now : new Seen(readAfresh(hint, known), System.nanoTime(), null);
    }
    remembered = now;
    return now.head();
  }

  /**
   * Makes the two requests of a catch-up at once, where a listing can identify an entry. The entry
   * is still read, because a user who may list a table may not be allowed to read it.
   */
  private boolean isUnchanged(Seen seen) {
    LogEnd earlier = seen.end();
    Snapshot known = seen.head().snapshot();
    return earlier != null
        && earlier.identifiesNewest()
        && !storage
            .<Boolean>inParallel(
                List.of(() -> LogEnd.after(known, entries).equals(earlier), () -> holds(known)))
            .contains(false);
  }

  /** The head in memory, if requests are slow and it was the newest a moment ago. */
  @Nullable Head recentHead() {
    Seen seen = remembered;
    return seen != null
            && storage.hasSlowRequests()
            && System.nanoTime() - seen.nanos() < RECENT.toNanos()
        ? seen.head()
        : null;
  }

  private Head readAfresh(Hint hint, @Nullable Head known) {
    try {
      Head head = despiteTrimming(this::readListed);
      requireNoLoss(head.snapshot(), hint, known);
      requireNotDropping();
      return head;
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
  }

  private Head readListed(Checkpoints.Listing saved) {
    Head head = new Head(checkpoints.upTo(saved, Long.MAX_VALUE));
    while (true) {
      Snapshot known = head.snapshot();
      LogEnd end = LogEnd.after(known, entries);
      head = advance(head, Math.max(end.newest(), saved.newest()));
      if (head.snapshot().version() == known.version()) {
        return head;
      }
    }
  }

  /** Refuses a log that ends before a commit that the hint or this reader has seen. */
  private void requireNoLoss(Snapshot found, Hint hint, @Nullable Head known) {
    // If the hint agrees with the log, the whole folder was put back from a copy.
    boolean knewMore =
        known != null
            && hint.version() != found.version()
            && known.snapshot().version() > found.version()
            && known.snapshot().recentCommitIds().contains(found.commitId());
    if (knewMore || hint.after(found).isPresent()) {
      throw entries.after(found).file(found.version() + 1).damaged("is missing", null);
    }
  }

  /**
   * The newest head, from an older one. Null if that is far behind, or is no longer in the log.
   *
   * @param isHinted whether the head has just been read, which shows that the caller may read the
   *     table
   */
  private @Nullable Seen catchUp(Head from, boolean isHinted) {
    Snapshot known = from.snapshot();
    try {
      Head head = from;
      LogEnd end;
      Snapshot before;
      do {
        before = head.snapshot();
        end = LogEnd.after(before, entries);
        if (end.dropping() || end.newest() > known.version() + Checkpoints.INTERVAL) {
          return null;
        }
        head = advance(head, end.newest());
      } while (end.mayGoOn(before, head.snapshot(), entries));
      // These checks must come last. If a drop or a clean-up hid the log's end, it has also deleted
      // the known entry, although a delayed write may have recreated that entry.
      long newest = end.newest();
      List<Supplier<Boolean>> checks = new ArrayList<>();
      if (!isHinted || !end.showsLastOf(from)) {
        checks.add(() -> holds(known));
      }
      if (!end.isSure() || newest > known.version()) {
        checks.add(
            () -> {
              Checkpoints.Listing saved = checkpoints.list();
              return !saved.dropping()
                  && saved.start() <= known.version()
                  && saved.newest() <= newest;
            });
      }
      return storage.inParallel(checks).contains(false)
          ? null
          : new Seen(head, System.nanoTime(), newest == known.version() ? end : null);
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

  void remember(Head head) {
    remembered = new Seen(head, System.nanoTime(), null);
  }

  /** Forgets the newest version seen, which a repair may take back. */
  void forget() {
    remembered = null;
  }

  /**
   * Whether a snapshot is one of this table's versions, and not of a table that was here before.
   */
  public boolean holds(Snapshot snapshot) {
    return entries.holds(snapshot);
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

  /**
   * Reads a version that is at or above the horizon, or has a tag. Damage to later entries does not
   * matter.
   */
  public Snapshot at(long version) {
    Snapshot latest = latestUnless(whole -> version <= whole.version());
    if (version < 0 || version > latest.version()) {
      throw new CarbyneException(
          ErrorCode.NOT_FOUND,
          "The table at %s has no version %s. Choose one from %s to %s."
              .formatted(storage.location(), version, latest.horizon(), latest.version()));
    }
    if (version == latest.version()) {
      return latest;
    }
    Optional<Tag> tag = latest.tagOf(version);
    if (tag.isPresent()) {
      try {
        return read(tag.get());
      } catch (CarbyneException e) {
        if (e.code() != ErrorCode.NOT_FOUND) {
          throw e;
        }
        // The tag has just been dropped, but another may keep the version.
        return at(version);
      }
    }
    return despiteTrimming(
        saved -> {
          requireKept(version, Math.max(saved.oldestReadable(), latest.horizon()));
          return advance(checkpoints.upTo(saved, version), version);
        });
  }

  /** The newest version or, if the log is damaged, the last whole one if that passes a test. */
  Snapshot latestUnless(Predicate<Snapshot> suffices) {
    try {
      return latest();
    } catch (CarbyneException e) {
      if (e.code() != ErrorCode.CORRUPT) {
        throw e;
      }
      Snapshot whole = lastWhole();
      if (!suffices.test(whole)) {
        throw e;
      }
      return requireNotDropped(whole);
    }
  }

  /** The last version that can be reached before a missing or damaged entry. */
  Snapshot lastWhole() {
    return lastWholeFrom(checkpoints.upTo(checkpoints.list(), Long.MAX_VALUE));
  }

  Snapshot lastWholeFrom(Snapshot from) {
    Snapshot whole = from;
    try {
      while (true) {
        whole = advance(whole, whole.version() + 1);
      }
    } catch (CarbyneException e) {
      if (e.code() != ErrorCode.CORRUPT) {
        throw e;
      }
      return whole;
    }
  }

  /** Reads the version that a tag names. */
  public Snapshot tagged(String name) {
    String key = name.toLowerCase(Locale.ROOT);
    Tag tag = latestUnless(whole -> whole.tags().containsKey(key)).tags().get(key);
    if (tag == null) {
      throw new CarbyneException(
          ErrorCode.NOT_FOUND,
          "The table at %s has no tag '%s'. Give a tag from its table of tags, or a version's number from DESCRIBE HISTORY."
              .formatted(storage.location(), name));
    }
    return read(tag);
  }

  public Snapshot read(Tag tag) {
    LogFile file = new LogFile(storage, tag.path());
    try {
      return new Replay(null).apply(file.requireEntry(tag.version()), file.describe()).snapshot();
    } catch (CarbyneException e) {
      if (e.code() == ErrorCode.CORRUPT && !latestUnless(whole -> true).tags().containsValue(tag)) {
        throw new CarbyneException(
            ErrorCode.NOT_FOUND,
            "The tag '%s' of the table at %s was dropped and cleaned while it was being read."
                .formatted(tag.name(), storage.location()),
            e);
      }
      throw e;
    }
  }

  /**
   * The snapshot at the horizon, even if a clean-up that found no room has begun to delete its
   * files.
   */
  public Snapshot atHorizon(Snapshot latest) {
    return despiteTrimming(
        saved -> {
          long version = Math.max(saved.start(), latest.horizon());
          return advance(checkpoints.upTo(saved, version), version);
        });
  }

  /** The oldest version without a tag that can be read, given the newest snapshot. */
  public long oldestReadable(Snapshot latest) {
    return Math.max(latest.horizon(), checkpoints.list().oldestReadable());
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
    return advance(new Head(from), until).snapshot();
  }

  private Head advance(Head from, long until) {
    Head head = from;
    for (long first = from.snapshot().version() + 1; first <= until; first += ENTRIES_AT_ONCE) {
      List<EntryProto> next = entries.require(first, Math.min(until, first + ENTRIES_AT_ONCE - 1));
      Replay replay = new Replay(head.snapshot());
      next.forEach(entry -> replay.apply(entry, entries.describe(entry)));
      head = head.plus(next, replay.snapshot());
    }
    return head;
  }
}
