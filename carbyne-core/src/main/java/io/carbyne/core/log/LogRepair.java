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
    List<Long> recovered = new ArrayList<>();
    Snapshot whole = log.lastWhole();
    boolean isOwnHint = hint.after(whole).isPresent();
    for (Optional<EntryProto> copy = hint.after(whole);
        copy.isPresent();
        copy = hint.after(whole)) {
      LogFolder folder = log.entries.after(whole);
      EntryProto entry = copy.get();
      whole = new Replay(whole).apply(entry, Hint.PATH).snapshot();
      if (!entry.equals(readIfSound(folder.path(entry.getVersion())))) {
        recovered.add(entry.getVersion());
        if (!dryRun) {
          setAside(folder.path(entry.getVersion()));
          folder.createIfAbsent(entry);
        }
      }
    }
    whole = isOwnHint ? log.lastWholeFrom(whole) : whole;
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
    }
    List<String> writes =
        lost.isEmpty()
            ? List.of()
            : log.folder.writesFrom(last).keySet().stream().sorted().toList();
    return new RepairResult(
        last, recovered, lost, hasSetAside ? storage.location() + "/" + aside : "", writes);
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
    try {
      return new LogFile(storage, path).readEntry(Entries.versionOf(path));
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
