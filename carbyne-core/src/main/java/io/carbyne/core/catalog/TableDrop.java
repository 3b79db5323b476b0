package io.carbyne.core.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.carbyne.core.log.Draft;
import io.carbyne.core.log.LogReader;
import io.carbyne.core.log.LogWriter;
import io.carbyne.core.log.NoRoom;
import io.carbyne.core.log.TableFolder;
import io.carbyne.core.meta.CleanOptions;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import io.carbyne.format.storage.Storage;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;

/** Drops, undrops and purges the table in one folder. A drop is a commit, so it moves no file. */
public final class TableDrop {
  /**
   * A marker file in the folder of a table that has ever been dropped. Only such a table's log must
   * be read to list it. It is empty, or holds the time at which a purge began.
   */
  public static final String MARK = "_was_dropped";

  /** How long a purge may take before another process takes it for dead, and finishes it. */
  public static final Duration PURGE_TIMEOUT = Duration.ofDays(1);

  private final Storage storage;
  private final LogReader log;
  private final LogWriter writer;

  public TableDrop(Storage storage) {
    this(storage, new LogReader(storage));
  }

  public TableDrop(Storage storage, LogReader log) {
    this.storage = storage;
    this.log = log;
    this.writer = new LogWriter(storage, log);
  }

  /** Whether there is a table here, even a damaged or a dropped one. */
  public boolean exists() {
    return log.exists();
  }

  /** Whether there is a table here that has not been dropped. A damaged table counts. */
  public boolean isLive() {
    List<Boolean> seen = storage.inParallel(List.of(log::exists, this::isMarked));
    return seen.get(0) && !(seen.get(1) && (isHalfPurged() || droppedVersion().isPresent()));
  }

  public boolean isMarked() {
    return storage.exists(MARK);
  }

  public boolean isHalfPurged() {
    return new TableFolder(storage).isBeingDropped();
  }

  /** The newest version, whether or not it is dropped. Empty if the log is damaged or gone. */
  public Optional<Snapshot> newestVersion() {
    try {
      return Optional.of(log.latestEvenIfDropped());
    } catch (CarbyneException e) {
      if (e.code() != ErrorCode.CORRUPT && e.code() != ErrorCode.NOT_FOUND) {
        throw e;
      }
      return Optional.empty();
    }
  }

  /** The newest version, if the table is dropped. */
  public Optional<Snapshot> droppedVersion() {
    return newestVersion().filter(version -> version.droppedAt().isPresent());
  }

  /** Commits the drop, unless another process has, and returns the dropped version. */
  public Snapshot drop() {
    storage.createIfAbsent(MARK, new byte[0]);
    return writer.commitEvenIfDropped("DROP TABLE", draft -> draft.setDropped(true));
  }

  /** Commits the table's return, provided that the dropped version is still the newest. */
  public Snapshot undrop(Snapshot dropped) {
    if (isClaimedByPurge(dropped)) {
      throw new CarbyneException(
          ErrorCode.NOT_FOUND,
          "The table at %s is being purged, and cannot be brought back."
              .formatted(storage.location()));
    }
    return commitAfter(dropped, "UNDROP TABLE", draft -> draft.setDropped(false));
  }

  /** Whether a purge has begun, so that the table must neither move nor come back. */
  public static boolean isClaimedByPurge(Snapshot dropped) {
    return dropped.labels().stream().anyMatch(label -> label.startsWith(claimPrefix(dropped)));
  }

  /** A claim is a label. It holds the table's id, so no load's label is taken for one. */
  private static String claimPrefix(Snapshot dropped) {
    return "purge " + dropped.definition().id() + " ";
  }

  /** The time from which clean-up may purge a dropped version's table. */
  public static Instant keptUntil(Snapshot dropped) {
    return isClaimedByPurge(dropped)
        ? dropped.time().plus(PURGE_TIMEOUT)
        : dropped
            .droppedAt()
            .orElseThrow()
            .plus(CleanOptions.retentionOf(dropped.definition().properties()));
  }

  /**
   * Deletes a dropped table. It first commits a claim, so that of an undrop and any number of
   * purges only one goes on.
   */
  public void purgeDropped(Snapshot dropped) {
    try {

      commitAfter(dropped, "PURGE", TableDrop::claim);
    } catch (CarbyneException e) {
      // A disk that is too full for this commit is too full for an undrop.
      if (!NoRoom.caused(e)) {
        throw e;
      }
    }
    purge();
  }

  private Snapshot commitAfter(Snapshot expected, String operation, Consumer<Draft> change) {
    return writer.commitEvenIfDropped(
        operation,
        draft -> {
          if (!draft.base().commitId().equals(expected.commitId())) {
            throw new CarbyneException(
                ErrorCode.COMMIT_CONFLICT,
                "Another process has just undropped or purged the table at %s. See SHOW DROPPED TABLES."
                    .formatted(storage.location()));
          }
          change.accept(draft);
        });
  }

  /** Deletes the table, whatever its state, and nothing else that its folder holds. */
  public void purge() {
    claimIfPossible();
    if (isMarked()) {
      notePurge();
    }
    writer.drop();
    storage.delete(MARK);
    storage.deleteIfEmpty();
  }

  /**
   * Drops the table for good. A reader of a long log looks for no marker, so only a commit stops
   * all readers at once.
   */
  public void claimForPurge() {
    if (!isClaimedByPurge(log.latestEvenIfDropped())) {
      storage.createIfAbsent(MARK, new byte[0]);
      writer.commitEvenIfDropped("PURGE", TableDrop::claim);
    }
  }

  private static void claim(Draft draft) {
    draft.setDropped(true);
    draft.takeLabel(claimPrefix(draft.base()) + UUID.randomUUID());
  }

  private void claimIfPossible() {
    try {
      claimForPurge();
    } catch (CarbyneException ignored) {
      // The table may be damaged or its disk full, and it must go all the same.
    }
  }

  private void notePurge() {
    try {
      storage.replace(MARK, Instant.now().toString().getBytes(UTF_8));
    } catch (CarbyneException ignored) {
      // The disk may be full, and the purge is what makes room.
    }
  }

  /** When the last purge began, or long ago if that is not known. */
  public Instant purgeBegan() {
    try {
      return Instant.parse(new String(storage.read(MARK), UTF_8));
    } catch (DateTimeParseException e) {
      return Instant.EPOCH;
    }
  }
}
