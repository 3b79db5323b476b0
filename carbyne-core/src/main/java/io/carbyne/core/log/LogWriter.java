package io.carbyne.core.log;

import static java.util.Objects.requireNonNull;

import io.carbyne.core.meta.Snapshot;
import io.carbyne.core.meta.TableDefinition;
import io.carbyne.core.proto.EntryProto;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import io.carbyne.format.file.SchemaCodec;
import io.carbyne.format.storage.NotCreatedException;
import io.carbyne.format.storage.Storage;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The one commit loop. An operation only checks a snapshot and says what to change in it. */
public final class LogWriter {
  private static final System.Logger LOG = System.getLogger(LogWriter.class.getName());
  private static final int PUT_TRIES = 3;

  private final Storage storage;
  private final LogReader reader;

  public LogWriter(Storage storage, LogReader reader) {
    this.storage = storage;
    this.reader = reader;
  }

  /**
   * Returns the empty, unstored snapshot that a table's creation starts from. Refuses a location
   * that is in use.
   */
  public Snapshot prepareCreation(TableDefinition definition) {
    if (reader.exists()) {
      throw placeTaken();
    }
    reader.folder.requireNothingForeign();
    EntryProto unstored = creation(definition).addCommitIds(UUID.randomUUID().toString()).build();
    return new Replay(null).apply(unstored, storage.location()).snapshot();
  }

  /** Commits version 0: the definition, and whatever the change adds to the empty table. */
  public Snapshot create(TableDefinition definition, Consumer<Draft> change) {
    Draft draft = new Draft(prepareCreation(definition));
    change.accept(draft);
    // The draft took itself for version 1, and a first commit can have updated no earlier row.
    EntryProto drafted = draft.entry().clearMilestones().build();
    Head created = tryCommit(null, creation(definition).mergeFrom(drafted));
    if (created == null) {
      throw placeTaken();
    }
    Hint.write(storage, created);
    return created.snapshot();
  }

  private static EntryProto.Builder creation(TableDefinition definition) {
    return EntryProto.newBuilder()
        .setOperation("CREATE TABLE")
        .addSchemas(SchemaCodec.encode(definition.schema()))
        .setDefinition(DefinitionCodec.encode(definition, 0));
  }

  private CarbyneException placeTaken() {
    return new CarbyneException(
        ErrorCode.ALREADY_EXISTS,
        "There is already a table at %s. Drop it, or choose another place. If it has no name, give it one with CREATE TABLE ... LOCATION."
            .formatted(storage.location()));
  }

  /**
   * Applies a change to the newest snapshot, again and again until it wins the race for a version.
   * Each lost race is another writer's progress, so there is no bound; the change throws if it can
   * no longer be made. Any failure but {@code COMMIT_UNKNOWN} means that nothing was committed.
   */
  public Snapshot commit(String operation, Consumer<Draft> change) {
    return commitEvenIfDropped(
        operation,
        draft -> {
          reader.requireNotDropped(draft.base());
          change.accept(draft);
        });
  }

  /** As {@link #commit}, but also for a table that is kept only so that its drop can be undone. */
  public Snapshot commitEvenIfDropped(String operation, Consumer<Draft> change) {
    // A version that is no longer the newest only loses the race, so a recent one needs no request.
    for (Head presumed = reader.recentHead(); ; presumed = null) {
      Head base = presumed != null ? presumed : reader.head();
      Draft draft = new Draft(base.snapshot());
      try {
        change.accept(draft);
      } catch (CarbyneException e) {
        // A clean-up that has moved the horizon past this snapshot may have deleted files that the
        // change reads.
        if (isOutdated(presumed)
            || (e.code() == ErrorCode.NOT_FOUND
                && reader.latestEvenIfDropped().horizon() > draft.base().version())) {
          continue;
        }
        throw e;
      }
      if (draft.isEmpty()) {
        if (isOutdated(presumed)) {
          continue;
        }
        return draft.base();
      }
      LogGrowth.limit(draft);
      Head committed = tryCommit(base, draft.entry().setOperation(operation));
      if (committed != null) {
        checkpointIfDue(committed.snapshot());
        Hint.write(storage, committed);
        return committed.snapshot();
      }
    }
  }

  private boolean isOutdated(@Nullable Head presumed) {
    return presumed != null && !presumed.snapshot().equals(reader.latestEvenIfDropped());
  }

  /** Null if another writer took the version, or dropped the table. */
  private @Nullable Head tryCommit(@Nullable Head from, EntryProto.Builder draft) {
    Snapshot base = from == null ? null : from.snapshot();
    long now = System.currentTimeMillis();
    draft
        .setVersion(base == null ? 0 : base.version() + 1)
        .setTime(base == null ? now : Math.max(now, base.time().toEpochMilli()))
        .setParentCommitId(base == null ? "" : base.commitId())
        .addCommitIds(UUID.randomUUID().toString());
    Snapshot next = new Replay(base).apply(draft.build(), storage.location()).snapshot();
    EntryProto entry = draft.addAllRequiredFeatures(Features.requiredBy(next)).build();
    Head result = (from == null ? new Head(next) : from).plus(List.of(entry), next);
    RuntimeException failure = null;
    // A write that failed may still take effect, so only the same entry may be retried for this
    // version.
    for (int tries = 0; tries < PUT_TRIES; tries++) {
      try {
        if (!put(base, entry)) {
          return null;
        }
        reader.remember(result);
        return result;
      } catch (RuntimeException e) {
        if (failure == null && NotCreatedException.caused(e)) {
          // Clean-up deletes the temporary files of entries whose versions another writer has
          // committed.
          if (base != null && reader.latestEvenIfDropped().version() > base.version()) {
            return null;
          }
          throw e;
        }
        failure = e;
      }
    }
    throw new CarbyneException(
        ErrorCode.COMMIT_UNKNOWN,
        ("It is unknown whether version %s of the table at %s was committed (%s). No file was"
                + " deleted. See DESCRIBE HISTORY before you try again.")
            .formatted(
                entry.getVersion(), storage.location(), requireNonNull(failure).getMessage()),
        failure);
  }

  /**
   * Writes the entry, and returns whether it won its version. "Already exists" may be the storage's
   * answer to our own retry.
   */
  private boolean put(@Nullable Snapshot base, EntryProto entry) {
    String id = LogFolder.commitId(entry);
    long version = entry.getVersion();
    LogFolder folder = reader.entries.after(base);
    EntryProto there = folder.createIfAbsent(entry) ? entry : folder.read(version);
    // The marker is checked first, because a drop that begins later sees and deletes what was just
    // written.
    Checkpoints.Listing saved = listAfterPut(version, folder);
    boolean dropped = saved.dropping() || (base != null && !reader.holds(base));
    if (dropped && !saved.dropping()) {
      // A clean-up may have trimmed the base entry since the listing.
      saved = reader.checkpoints.list();
    }
    boolean checkpointed = saved.newest() >= version;
    if (dropped && (!checkpointed || reader.folder.isBeingDropped())) {
      folder.takeBack(version, id);
      reader.folder.deleteEmptyLog();
      return false;
    } else if (!checkpointed) {
      return LogFolder.commitId(there != null ? there : folder.require(version)).equals(id);
    }
    // The version's entry may have been trimmed earlier, so only the recent commit ids show whether
    // this commit won.
    Snapshot latest = reader.latestEvenIfDropped();
    List<String> recent = latest.recentCommitIds();
    // The listed start checkpoint may have belonged to a dropped table, so keep the entry if it is
    // a real commit.
    if (version < saved.start() && !recent.contains(id)) {
      folder.takeBack(version, id);
    }
    if (latest.version() - version >= recent.size()) {
      throw new CarbyneException(ErrorCode.COMMIT_UNKNOWN, "too many commits have followed it");
    }
    return recent.contains(id);
  }

  /**
   * Looks for a drop, and for checkpoints at or beyond a version. That is nearly always one
   * request.
   */
  private Checkpoints.Listing listAfterPut(long version, LogFolder folder) {
    if (!folder.folder().equals(TableFolder.LOG)) {
      return reader.checkpoints.list();
    } else if (version > Entries.FIRST_NESTED) {
      // Release 0.1.0 wrote this folder, which may be too large to list.
      return reader.checkpoints.list().droppingIf(storage.exists(TableFolder.DROP_MARK));
    }
    List<String> names = storage.list(TableFolder.LOG);
    // A start checkpoint keeps its entry, so nothing was trimmed if this is the newest entry.
    boolean isNewest =
        folder.among(names).stream().allMatch(listed -> listed <= version)
            && names.stream().noneMatch(VersionFolders.OUTER);
    return (isNewest ? Checkpoints.Listing.NONE : reader.checkpoints.list())
        .droppingIf(names.contains(TableFolder.DROP_MARK_NAME));
  }

  /**
   * Checks the drop marker first, because a drop that begins after that check sees and deletes what
   * was just written.
   */
  private boolean wasDropped(Snapshot snapshot) {
    return reader.folder.isBeingDropped() || !reader.holds(snapshot);
  }

  private void checkpointIfDue(Snapshot snapshot) {
    if (!Checkpoints.isDue(snapshot.version())) {
      return;
    }
    try {
      if (save(reader.checkpoints.ordinary(), snapshot)) {
        reader.checkpoints.thinBefore(snapshot.version());
      }
    } catch (RuntimeException e) {
      LOG.log(System.Logger.Level.WARNING, "The commit holds, but its checkpoint failed", e);
    }
  }

  /**
   * Writes a checkpoint. If the snapshot's own entry has been deleted meanwhile, deletes the
   * checkpoint again and returns false.
   */
  private boolean save(LogFolder checkpoints, Snapshot snapshot) {
    for (int tries = 1; ; tries++) {
      try {
        checkpoints.createIfAbsent(Replay.checkpoint(snapshot));
        break;
      } catch (CarbyneException e) {
        // A clean-up that has passed this version deletes the checkpoint's temporary file.
        if (tries == PUT_TRIES) {
          throw e;
        }
      }
    }
    if (!wasDropped(snapshot)) {
      return true;
    }
    checkpoints.takeBack(snapshot.version(), snapshot.commitId());
    reader.folder.deleteEmptyLog();
    return false;
  }

  /**
   * Makes a version at or below the horizon the log's start. Returns the number of entries deleted.
   */
  public int trimBefore(Snapshot start) {
    if (start.version() == 0 || !save(reader.checkpoints.starts(), start)) {
      return 0;
    }
    // Another writer may have written this start checkpoint first. If that file is damaged, or
    // belongs to a dropped table, the entries are the only copy and must stay.
    boolean isOwn = reader.checkpoints.starts().holds(start.version(), start.commitId());
    if (!isOwn) {
      return 0;
    }
    reader.checkpoints.deleteBelow(start.version());
    return reader.entries.deleteBelow(start.version());
  }

  /** Writes a snapshot to a file of its own, for a tag. */
  public void saveAs(String path, Snapshot snapshot) {
    storage.createIfAbsent(path, LogFile.encode(Replay.checkpoint(snapshot)));
  }

  /**
   * Says that the versions below one can no longer be read or restored. Unlike a commit this writes
   * no bytes, so it works on a full disk.
   */
  public void release(long horizon) {
    storage.delete(Hint.PATH);
    storage.createIfAbsent(reader.checkpoints.horizons().path(horizon), new byte[0]);
  }

  /** Deletes the table, and nothing else that its folder holds. */
  public void drop() {
    if (reader.exists()) {
      reader.folder.drop();
    }
  }
}
