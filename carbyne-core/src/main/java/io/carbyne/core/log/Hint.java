package io.carbyne.core.log;

import io.carbyne.core.meta.Snapshot;
import io.carbyne.core.proto.EntryProto;
import io.carbyne.core.proto.HintProto;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import io.carbyne.format.storage.Storage;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The one file of a table that is overwritten: a copy of the newest entries. It may be missing, out
 * of date or left by another table, so a reader checks whatever it learns here against the log.
 */
record Hint(HintProto stored) {
  static final String NAME = "latest";
  static final String PATH = TableFolder.LOG + "/" + NAME;
  static final Hint NONE = new Hint(HintProto.newBuilder().setCheckpoint(-1).build());

  static Hint read(Storage storage) {
    try {
      HintProto stored = new LogFile(storage, PATH).read(HintProto.parser());
      return stored == null
              || stored.getEntriesList().stream().anyMatch(entry -> entry.getCommitIdsCount() == 0)
          ? NONE
          : new Hint(stored);
    } catch (CarbyneException e) {
      // Whatever keeps the log itself from being read is reported there.
      return NONE;
    }
  }

  static void write(Storage storage, Head head) {
    try {
      storage.replace(PATH, LogFile.encode(head.hint()));
    } catch (CarbyneException e) {
      System.getLogger(Hint.class.getName())
          .log(System.Logger.Level.DEBUG, "The commit holds, but its hint failed", e);
    }
  }

  /** The version that the hint leads to, or -1. */
  long version() {
    return stored.getCheckpoint() + stored.getEntriesCount();
  }

  /** The snapshot that the hint leads to, or null if it leads to none. */
  @Nullable Head head(Checkpoints checkpoints) {
    try {
      long from = stored.getCheckpoint();
      Snapshot saved =
          from < 0
              ? null
              : Checkpoints.read(
                  stored.getIsStart() ? checkpoints.starts() : checkpoints.ordinary(), from);
      if (stored.getEntriesCount() == 0) {
        return saved == null ? null : new Head(saved);
      }
      Replay replay = new Replay(saved);
      for (EntryProto entry : stored.getEntriesList()) {
        Features.requireKnown(entry, PATH);
        replay.apply(entry, PATH);
      }
      return new Head(replay.snapshot(), stored.getEntriesList());
    } catch (CarbyneException e) {
      if (e.code() != ErrorCode.CORRUPT && e.code() != ErrorCode.FORMAT_TOO_NEW) {
        throw e;
      }
      return null;
    }
  }

  /** The entry that was committed after a snapshot, if the hint has a copy of it. */
  Optional<EntryProto> after(Snapshot snapshot) {
    return stored.getEntriesList().stream()
        .filter(entry -> entry.getParentCommitId().equals(snapshot.commitId()))
        .findAny();
  }

  /** The copy of a version's entry, if the hint has one. */
  Optional<EntryProto> at(long version) {
    return stored.getEntriesList().stream()
        .filter(entry -> entry.getVersion() == version)
        .findAny();
  }
}
