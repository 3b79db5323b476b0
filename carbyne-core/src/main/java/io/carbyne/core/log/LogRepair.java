package io.carbyne.core.log;

import io.carbyne.core.meta.RepairResult;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.core.proto.EntryProto;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import io.carbyne.format.storage.Storage;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Brings a table whose newest entries are damaged or missing back to its last whole version. Every
 * file that it takes out of the log is kept in another folder.
 */
public final class LogRepair {
  private final Storage storage;
  private final LogReader log;
  private final String aside = TableFolder.DAMAGED + "/" + UUID.randomUUID();
  private final List<Long> recovered = new ArrayList<>();
  private boolean hasSetAside;

  public LogRepair(Storage storage, LogReader log) {
    this.storage = storage;
    this.log = log;
  }

  /** Nothing may write to the table meanwhile. A dry run only says what would be done. */
  public RepairResult run(boolean dryRun) {
    try {
      log.latest();
    } catch (CarbyneException e) {
      if (e.code() != ErrorCode.CORRUPT) {
        throw e;
      }
    }
    Hint hint = Hint.read(storage);

    Snapshot whole = recoverFirst(hint, dryRun);
    for (Optional<EntryProto> copy = copyAfter(whole, hint);
        copy.isPresent();
        copy = copyAfter(whole, hint)) {
      putBack(log.entries.after(whole), copy.get(), dryRun);
      whole =
          log.lastWholeFrom(new Replay(whole).apply(copy.get(), "a recovered entry").snapshot());
    }

    long last = whole.version();
    List<String> entries = log.entries.pathsAbove(last);
    List<Long> checkpoints =
        log.checkpoints.list().ordinary().stream().filter(saved -> saved > last).toList();
    long newest =
        Stream.concat(entries.stream().map(Entries::versionOf), checkpoints.stream())
            .reduce(log.folder.newestWriteFrom(last), Math::max);
    List<String> lost = describeLost(last, newest, entries);
    if (!dryRun && newest > last) {
      setAside(Hint.PATH);
      checkpoints.forEach(saved -> setAside(log.checkpoints.ordinary().path(saved)));
      // Newest first, so that the table stays refused until nothing follows its last whole version.
      entries.forEach(this::setAside);
      log.forget();
      // Readers and streams remember versions, so no lost version's number is used for other rows.
      for (long version = last + 1; version <= newest; version++) {
        new LogWriter(storage, log)
            .commitEvenIfDropped("REPAIR", draft -> draft.standForLostCommit(last));
      }
    } else if (!dryRun && hint.version() < last) {
      // A reader that remembers a later version trusts the log again once the hint agrees with it.
      log.forget();
      Hint.write(storage, log.head());
    }
    List<String> writes =
        lost.isEmpty()
            ? List.of()
            : log.folder.writesFrom(last).keySet().stream().sorted().toList();
    return new RepairResult(
        last,
        List.copyOf(recovered),
        lost,
        hasSetAside ? storage.location() + "/" + aside : "",
        writes);
  }

  /** Puts the log's first entry back if it is lost, and returns the last whole version. */
  private Snapshot recoverFirst(Hint hint, boolean dryRun) {
    long start = log.checkpoints.list().start();
    Snapshot first = null;
    if (start > 0) {
      Snapshot saved = readIfSound(() -> Checkpoints.read(log.checkpoints.starts(), start));
      if (saved != null) {
        LogFolder folder = log.entries.folderOf(start, saved.milestones());
        // With no entry of its own, and beside a log that begins at 0, it is left from a dropped
        // table.
        boolean isStray = !folder.has(start) && log.entries.flat().has(0);
        if (!isStray && readIfSound(folder.path(start)) == null) {
          putBack(folder, RebuiltEntries.atStart(saved), dryRun);
          first = saved;
        }
      }
    } else if (hint.at(0).isPresent() && readIfSound(log.entries.flat().path(0)) == null) {
      EntryProto copy = hint.at(0).orElseThrow();
      putBack(log.entries.flat(), copy, dryRun);
      first = new Replay(null).apply(copy, Hint.PATH).snapshot();
    }
    // After a dry run the first entry is still lost.
    return first != null && readIfSound(log::lastWhole) == null
        ? log.lastWholeFrom(first)
        : log.lastWhole();
  }

  /**
   * The entry that follows a snapshot, from the hint or else from the next version's checkpoint.
   */
  private Optional<EntryProto> copyAfter(Snapshot whole, Hint hint) {
    return hint.after(whole)
        .or(
            () ->
                Optional.ofNullable(
                        readIfSound(
                            () ->
                                Checkpoints.read(log.checkpoints.ordinary(), whole.version() + 1)))
                    .filter(next -> next.recentCommitIds().contains(whole.commitId()))
                    .map(next -> RebuiltEntries.between(whole, next)));
  }

  private void putBack(LogFolder folder, EntryProto entry, boolean dryRun) {
    recovered.add(entry.getVersion());
    if (!dryRun) {
      setAside(folder.path(entry.getVersion()));
      folder.createIfAbsent(entry);
    }
  }

  private List<String> describeLost(long last, long newest, List<String> entries) {
    Map<Long, String> lost = new TreeMap<>();
    LongStream.rangeClosed(last + 1, newest)
        .forEach(
            version -> lost.put(version, "Version %s: its entry is missing".formatted(version)));
    for (String path : entries) {
      long version = Entries.versionOf(path);
      EntryProto entry = readIfSound(path);
      lost.put(
          version,
          entry == null
              ? "Version %s: its entry is damaged".formatted(version)
              : "Version %s: %s at %s %s"
                  .formatted(
                      version,
                      entry.getOperation(),
                      Instant.ofEpochMilli(entry.getTime()),
                      new TreeMap<>(entry.getDetailsMap())));
    }
    return List.copyOf(lost.values());
  }

  private @Nullable EntryProto readIfSound(String path) {
    return readIfSound(() -> new LogFile(storage, path).readEntry(Entries.versionOf(path)));
  }

  private static <T> @Nullable T readIfSound(Supplier<@Nullable T> read) {
    try {
      return read.get();
    } catch (CarbyneException e) {
      if (e.code() != ErrorCode.CORRUPT) {
        throw e;
      }
      return null;
    }
  }

  private void setAside(String path) {
    byte[] bytes = new LogFile(storage, path).bytes();
    if (bytes != null) {
      storage.createIfAbsent(aside + path.substring(TableFolder.LOG.length()), bytes);
      storage.delete(path);
      hasSetAside = true;
    }
  }
}
