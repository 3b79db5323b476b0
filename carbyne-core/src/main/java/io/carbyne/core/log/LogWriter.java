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
   * The empty table that a creation begins at, which is not stored. Refuses a place that is taken.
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
    Snapshot created = tryCommit(null, creation(definition).mergeFrom(draft.entry().build()));
    if (created == null) {
      throw placeTaken();
    }
    return created;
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
    while (true) {
      Draft draft = new Draft(reader.latest());
      try {
        change.accept(draft);
      } catch (CarbyneException e) {
        // A clean-up that has passed the snapshot may have deleted files that the change reads.
        if (e.code() == ErrorCode.NOT_FOUND && reader.latest().horizon() > draft.base().version()) {
          continue;
        }
        throw e;
      }
      if (draft.isEmpty()) {
        return draft.base();
      }
      Snapshot committed = tryCommit(draft.base(), draft.entry().setOperation(operation));
      if (committed != null) {
        checkpointIfDue(committed);
        return committed;
      }
    }
  }

  /** Null if another writer took the version, or dropped the table. */
  private @Nullable Snapshot tryCommit(@Nullable Snapshot base, EntryProto.Builder draft) {
    long now = System.currentTimeMillis();
    EntryProto entry =
        draft
            .setVersion(base == null ? 0 : base.version() + 1)
            .setTime(base == null ? now : Math.max(now, base.time().toEpochMilli()))
            .setParentCommitId(base == null ? "" : base.commitId())
            .addCommitIds(UUID.randomUUID().toString())
            .build();
    Snapshot result = new Replay(base).apply(entry, storage.location()).snapshot();
    RuntimeException failure = null;
    // A put that failed may yet land, so only the same entry may be tried in its place.
    for (int tries = 0; tries < PUT_TRIES; tries++) {
      try {
        if (!put(base, entry)) {
          return null;
        }
        reader.remember(result);
        return result;
      } catch (RuntimeException e) {
        if (failure == null && NotCreatedException.caused(e)) {
          // Clean-up deletes the drafts of entries whose versions are taken.
          if (base != null && reader.latest().version() > base.version()) {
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

  /** Whether the version is this entry's. "It exists" may be the answer to our own retry. */
  private boolean put(@Nullable Snapshot base, EntryProto entry) {
    String id = LogFolder.commitId(entry);
    long version = entry.getVersion();
    EntryProto there = reader.entries.createIfAbsent(entry) ? entry : reader.entries.read(version);
    boolean dropped = wasDropped(base);
    Checkpoints.Listing saved = reader.checkpoints.listAfter(base);
    boolean checkpointed = saved.newest() >= version;
    // Behind a checkpoint, a base that is gone may only have been trimmed.
    if (dropped && (!checkpointed || reader.folder.isBeingDropped())) {
      reader.entries.takeBack(version, id);
      reader.folder.deleteEmptyLog();
      return false;
    } else if (!checkpointed) {
      return LogFolder.commitId(there != null ? there : reader.entries.require(version)).equals(id);
    }
    // The number may have been used before, so only the table's own state can tell.
    Snapshot latest = reader.latest();
    List<String> recent = latest.recentCommitIds();
    // The listed start may have been a dropped table's, so an entry that counts must stay.
    if (version < saved.start() && !recent.contains(id)) {
      reader.entries.takeBack(version, id);
    }
    if (latest.version() - version >= recent.size()) {
      throw new CarbyneException(ErrorCode.COMMIT_UNKNOWN, "too many commits have followed it");
    }
    return recent.contains(id);
  }

  /**
   * The mark comes first: a drop that begins after that look sees, and deletes, what was just put.
   */
  private boolean wasDropped(@Nullable Snapshot snapshot) {
    return reader.folder.isBeingDropped() || (snapshot != null && !reader.holds(snapshot));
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

  /** False if the snapshot's own entry has gone meanwhile, and its checkpoint with it. */
  private boolean save(LogFolder checkpoints, Snapshot snapshot) {
    for (int tries = 1; ; tries++) {
      try {
        checkpoints.createIfAbsent(Replay.checkpoint(snapshot));
        break;
      } catch (CarbyneException e) {
        // A clean-up that has passed this version deletes its draft.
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

  /** Makes a version at or below the horizon the log's start. Returns how many entries go. */
  public int trimBefore(Snapshot start) {
    if (start.version() == 0 || !save(reader.checkpoints.starts(), start)) {
      return 0;
    }
    // Another writer may have put this start first. If that file is damaged, or is a dropped
    // table's, the entries are all that is left.
    boolean isOwn = reader.checkpoints.starts().holds(start.version(), start.commitId());
    return isOwn ? reader.checkpoints.trimBefore(start.version()) : 0;
  }

  /** Deletes the table, and nothing else that its folder holds. */
  public void drop() {
    if (reader.exists()) {
      reader.folder.drop();
    }
  }
}
