package io.carbyne.core.maintain;

import io.carbyne.core.connect.task.Tasks;
import io.carbyne.core.log.Draft;
import io.carbyne.core.log.NoRoom;
import io.carbyne.core.log.TableFolder;
import io.carbyne.core.meta.CleanOptions;
import io.carbyne.core.meta.CleanResult;
import io.carbyne.core.meta.Milestones;
import io.carbyne.core.meta.Segment;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.core.txn.DataMaps;
import io.carbyne.core.txn.Table;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import io.carbyne.format.storage.Upload;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One clean-up. It commits a horizon first, so that no write that began below it can commit, and
 * only then deletes. The clock picks the horizon and decides nothing else.
 *
 * <p>It reads only the versions that can need a file from below the horizon, so its cost does not
 * grow with the history that it keeps.
 */
public final class Cleaner {
  /**
   * How many cleaned segments SHOW HISTORY SEGMENTS can list. Each one makes every checkpoint
   * larger.
   */
  static final int MAX_CLEANED_SEGMENTS = 1000;

  private static final int MAX_TRIES = 20;
  private static final int FOLDERS_IN_A_TASK = 500;

  private final Table table;
  private final CleanOptions options;
  private Snapshot seen;
  private Snapshot oldest;
  private KeptFiles kept;
  private long horizon;
  private List<Segment> ended = List.of();

  private Cleaner(Table table, CleanOptions options, Snapshot first) {
    this.table = table;
    this.options = options;
    this.seen = first;
    this.oldest = first;
    if (!options.force()) {
      Instant cutoff = Instant.now().minus(options.retainIn(first.definition().properties()));
      oldest = table.log().at(table.log().history().lastUntil(cutoff, first));
    }
    this.horizon = oldest.version();
    this.kept = KeptFiles.between(table, oldest, oldest.version());
  }

  public static CleanResult clean(Table table, Tasks tasks, CleanOptions options) {
    try {
      return cleanWithRoom(table, tasks, options);
    } catch (CarbyneException e) {
      if (!NoRoom.caused(e)) {
        throw e;
      }
      CleanResult early = new Cleaner(table, options, table.snapshot()).makeRoom(tasks);
      CleanResult rest = cleanWithRoom(table, tasks, options);
      return new CleanResult(
          rest.horizon(),
          rest.segments(),
          early.files() + rest.files(),
          early.bytes() + rest.bytes(),
          early.logEntries() + rest.logEntries());
    }
  }

  /**
   * Deletes what it can before the commit that a full storage has refused. A running write may
   * still commit, so only the folders that an expired version names are swept.
   */
  private CleanResult makeRoom(Tasks tasks) {
    catchUp(seen);

    KeptFiles expired = KeptFiles.between(table, table.log().atHorizon(seen), oldest.version());
    table.release(oldest.version());
    // Another writer may have found room to tag or restore an expired version meanwhile.
    Snapshot now = table.snapshot();
    kept.extendTo(options.force() ? now.version() : lastToRead(now));
    kept.addTags(now);
    Set<String> staying = kept.paths();
    // The manifests are small, and another attempt must be able to read them.
    expired
        .segments()
        .forEach(segment -> segment.manifests().forEach(manifest -> staying.add(manifest.path())));
    Set<String> folders = byFolder(expired.paths()).keySet();
    Segment.Totals freed = sweep(tasks, folders.stream(), byFolder(staying));
    return new CleanResult(
        oldest.version(), 0, freed.files(), freed.bytes(), table.trimLog(oldest));
  }

  private static Map<String, Set<String>> byFolder(Set<String> paths) {
    return paths.stream()
        .collect(
            Collectors.groupingBy(
                path -> path.substring(0, path.lastIndexOf('/')), Collectors.toSet()));
  }

  private static CleanResult cleanWithRoom(Table table, Tasks tasks, CleanOptions options) {
    if (options.force() && !options.dryRun()) {
      // Otherwise an index would keep the values of files that are about to be deleted.
      new DataMaps(table).purge();
    }
    if (!options.dryRun()) {
      expireTombstones(table, options);
    }
    for (int tries = 1; ; tries++) {
      Snapshot first = table.snapshot();
      try {
        return new Cleaner(table, options, first).run(tasks);
      } catch (CarbyneException e) {
        // Another clean-up may have deleted what this one was about to read.
        boolean gone = e.code() == ErrorCode.VERSION_EXPIRED || e.code() == ErrorCode.NOT_FOUND;
        // The file of a tag that was dropped meanwhile is reported as damaged.
        if (!(gone || e.code() == ErrorCode.CORRUPT)
            || tries == MAX_TRIES
            || table.snapshot().horizon() == first.horizon()) {
          throw gone && !table.log().holds(first) ? overtaken(table) : e;
        }
      }
    }
  }

  /**
   * Only force shortens the table's own retention of deleted keys, since late events would bring
   * rows back.
   */
  private static void expireTombstones(Table table, CleanOptions options) {
    table.commit(
        "EXPIRE TOMBSTONES",
        draft -> {
          Instant cutoff =
              options.force()
                  ? Instant.MAX
                  : Instant.now()
                      .minus(CleanOptions.retentionOf(draft.base().definition().properties()));
          draft.setTombstones(
              draft.tombstones().stream().filter(file -> file.newest().isAfter(cutoff)).toList());
        });
  }

  private static CarbyneException overtaken(Table table) {
    return new CarbyneException(
        ErrorCode.NOT_FOUND,
        "The table at %s was dropped or cleaned while it was being cleaned. Run it again."
            .formatted(table.storage().location()));
  }

  private CleanResult run(Tasks tasks) {
    // List before the commit, so that these files cannot belong to a table created here later.
    TableFolder folder = new TableFolder(table.storage());
    long limit = options.force() ? Long.MAX_VALUE : horizon;
    Map<String, Long> writes = folder.writesBelow(limit);
    StagedWrites staged = StagedWrites.below(table.storage(), limit);
    Map<Upload, Long> uploads = options.dryRun() ? Map.of() : folder.uploads();
    long firstHorizon = seen.horizon();
    if (options.dryRun()) {
      catchUp(seen);
    } else {
      Snapshot after = table.commit("CLEAN FILES", this::raiseHorizon);
      if (options.force()) {
        kept.add(after);
        oldest = after;
      }
    }
    Map<String, Set<String>> keptByFolder = byFolder(kept.paths());
    StagedWrites settled = staged.settledBy(kept);
    Segment.Totals freed =
        sweep(
            tasks,
            Stream.concat(
                writes.entrySet().stream()
                    .filter(write -> write.getValue() < horizon)
                    .map(Map.Entry::getKey),
                settled.paths()),
            keptByFolder);
    long entries = horizon - firstHorizon;
    if (!options.dryRun()) {
      settled.releaseAllBut(keptByFolder.keySet());
      abortDead(uploads);
      folder.deleteEmptyBelow(horizon);
      if (options.force()) {
        // The claim of a writer that died may name values of deleted rows.
        table.storage().delete(TableFolder.TURN);
      }
      entries = table.trimLog(oldest);
    }
    return new CleanResult(horizon, ended.size(), freed.files(), freed.bytes(), entries);
  }

  /**
   * Aborts the uploads of writes that can no longer commit. Force spares those that are younger
   * than the retention, since their writers may be alive, and would fail where they now run again.
   */
  private void abortDead(Map<Upload, Long> uploads) {
    Instant cutoff = Instant.now().minus(options.retainIn(seen.definition().properties()));
    uploads.forEach(
        (upload, began) -> {
          if (began < horizon && upload.started().isBefore(cutoff)) {
            table.storage().abort(upload);
          }
        });
  }

  private void raiseHorizon(Draft draft) {
    catchUp(draft.base());
    draft.raiseHorizon(horizon);
    Set<String> ending = ended.stream().map(Segment::id).collect(Collectors.toSet());
    List<Segment> cleaned =
        seen.segments().values().stream()
            .filter(segment -> segment.isCleaned() || ending.contains(segment.id()))
            .toList();
    int forgotten = Math.max(0, cleaned.size() - MAX_CLEANED_SEGMENTS);
    cleaned.subList(0, forgotten).forEach(draft::forget);
    cleaned.subList(forgotten, cleaned.size()).forEach(segment -> draft.put(segment.cleaned()));
    draft.note("horizon", horizon);
  }

  /** Works out what can be deleted, as of the snapshot that the commit is based on. */
  private void catchUp(Snapshot base) {
    if (options.force()) {
      horizon = base.version() + 1;
      kept = KeptFiles.between(table, base, base.version());
    } else {
      kept.extendTo(lastToRead(base));
      if (!base.equals(seen) && !table.log().holds(seen)) {
        throw overtaken(table);
      }
    }
    seen = base;
    kept.addTags(base);
    // A segment that was added after the versions that were read is needed by a later one.
    ended =
        base.segments().values().stream()
            .filter(
                segment ->
                    !segment.isCleaned()
                        && !segment.isLive()
                        && !kept.needs(segment)
                        && kept.reached().segments().containsKey(segment.id()))
            .toList();
  }

  /**
   * The last version that can name a file from below the horizon which no earlier version names.
   */
  private long lastToRead(Snapshot newest) {
    Milestones milestones = newest.milestones();
    // Release 0.1.0 records no reach. It cannot write to a nested log.
    long unknown = milestones.firstNested() == 0 ? newest.version() : milestones.firstNested() - 1;
    return Math.max(unknown, milestones.reaches().lastReachingBelow(horizon));
  }

  private Segment.Totals sweep(
      Tasks tasks, Stream<String> folders, Map<String, Set<String>> keptByFolder) {
    List<FolderSweep.Folder> all =
        folders
            .sorted()
            .map(path -> new FolderSweep.Folder(path, keptByFolder.getOrDefault(path, Set.of())))
            .toList();
    List<FolderSweep.Batch> batches = new ArrayList<>();
    for (int first = 0; first < all.size(); first += FOLDERS_IN_A_TASK) {
      batches.add(
          new FolderSweep.Batch(
              List.copyOf(all.subList(first, Math.min(all.size(), first + FOLDERS_IN_A_TASK)))));
    }
    return (batches.size() == 1 ? Tasks.IN_THREAD : tasks)
        .map(batches, new FolderSweep(table.storage(), options.dryRun())).stream()
            .reduce(Segment.Totals.ZERO, Segment.Totals::plus);
  }
}
