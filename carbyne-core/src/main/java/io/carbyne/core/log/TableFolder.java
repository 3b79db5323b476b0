package io.carbyne.core.log;

import io.carbyne.format.CarbyneException;
import io.carbyne.format.storage.Drafts;
import io.carbyne.format.storage.Storage;
import io.carbyne.format.storage.Upload;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Tells a table's own files from any others in its folder, which are never deleted. */
public final class TableFolder {
  /** The folder of everything but the log and the streams. */
  public static final String DATA = "data";

  static final String LOG = "_log";
  private static final String CHECKPOINTS_NAME = "checkpoints";
  static final String CHECKPOINTS = LOG + "/" + CHECKPOINTS_NAME;

  /**
   * A marker file that exists for the duration of a drop, so that a partly deleted log is never
   * read as a table.
   */
  static final String DROP_MARK_NAME = "dropped";

  static final String DROP_MARK = LOG + "/" + DROP_MARK_NAME;

  /** The same marker, where a commit to a nested log sees it without a request of its own. */
  private static final String SECOND_DROP_MARK = CHECKPOINTS + "/" + DROP_MARK_NAME;

  /** The folder in which a repair keeps the log files that it takes out of use. */
  public static final String DAMAGED = LOG + "/damaged";

  /** The claim of a writer that has lost too often, which other writers respect. */
  public static final String TURN = LOG + "/turn";

  /** The claim of the writer that is compacting a table with a key. */
  public static final String COMPACTING = LOG + "/compacting";

  private static final Predicate<String> WRITE =
      Pattern.compile("v[0-9]{1,18}-[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}").asMatchPredicate();
  private static final String STREAMS = "_streams";

  /** Not "staged_", since users may delete those folders by hand, and these hold committed rows. */
  private static final String STAGING_PREFIX = "sink_";

  private static final Predicate<String> STREAM =
      Pattern.compile("\\w+-[0-9a-f-]{36}").asMatchPredicate();
  private static final Predicate<String> LOG_FILE =
      LogFolder.NAME
          .or(TableFolder::hasFixedName)
          .or(
              name ->
                  Drafts.targetOf(name)
                      .filter(
                          LogFolder.NAME.or(TableFolder::hasFixedName).or(DROP_MARK_NAME::equals))
                      .isPresent());

  private final Storage storage;

  public TableFolder(Storage storage) {
    this.storage = storage;
  }

  private static boolean hasFixedName(String name) {
    return List.of(TURN, COMPACTING, Hint.PATH, DAMAGED).contains(LOG + "/" + name);
  }

  /** A folder, relative to the table, for a write that begins at this version. */
  public static String newWriteFolder(long version) {
    return (version < Entries.FIRST_NESTED ? DATA : VersionFolders.of(DATA, version))
        + "/v"
        + version
        + "-"
        + UUID.randomUUID();
  }

  /**
   * The folders of the writes that began below a version, committed or not, with the version at
   * which each began.
   */
  public Map<String, Long> writesBelow(long limit) {
    Map<String, Long> writes = writesIn(data().below(limit));
    writes.values().removeIf(began -> began >= limit);
    return writes;
  }

  /**
   * The highest version at which a write began, if that is above a given one, or else the given
   * one.
   */
  long newestWriteFrom(long version) {
    return writesFrom(version).values().stream().reduce(version, Math::max);
  }

  /** As {@link #writesBelow}, for the writes that began at a version or later. */
  Map<String, Long> writesFrom(long version) {
    Map<String, Long> writes = writesIn(data().from(version));
    writes.values().removeIf(began -> began < version);
    return writes;
  }

  /**
   * The unfinished uploads into the folders of writes, with the version at which each write began.
   */
  public Map<Upload, Long> uploads() {
    Map<Upload, Long> uploads = new HashMap<>();
    for (Upload upload : storage.uploads()) {
      List<String> names = List.of(upload.path().split("/", -1));
      String folder = names.get(Math.max(0, names.size() - 2));
      if (names.get(0).equals(DATA) && WRITE.test(folder)) {
        uploads.put(upload, versionOf(folder));
      }
    }
    return uploads;
  }

  private static long versionOf(String write) {
    return Long.parseLong(write.substring(1, write.indexOf('-')));
  }

  private Map<String, Long> writesIn(List<String> nested) {
    Map<String, Long> writes = new HashMap<>();
    for (List<String> paths :
        data().list(Stream.concat(Stream.of(DATA), nested.stream()).toList())) {
      for (String path : paths) {
        String name = path.substring(path.lastIndexOf('/') + 1);
        if (WRITE.test(name)) {
          writes.put(path, versionOf(name));
        }
      }
    }
    return writes;
  }

  /** Deletes the empty folders that only writes from below a version belong in. */
  public void deleteEmptyBelow(long limit) {
    data().deleteEmpty(data().below(limit), limit);
  }

  private VersionFolders data() {
    return new VersionFolders(storage, DATA);
  }

  /**
   * A folder for a stream's checkpoint, which no earlier stream of that name can still write to.
   */
  public static String newCheckpointFolder(String stream) {
    return STREAMS + "/" + stream + "-" + UUID.randomUUID();
  }

  /** The folder for the files that a job stages. The job's name has only letters and digits. */
  public static String stagingFolder(String job, UUID unique) {
    return STREAMS + "/" + STAGING_PREFIX + job + "-" + unique;
  }

  /** The staging folders of all jobs, running or not. */
  public List<String> stagingFolders() {
    return storage.list(STREAMS).stream()
        .filter(STREAM.and(name -> name.startsWith(STAGING_PREFIX)))
        .map(name -> STREAMS + "/" + name)
        .toList();
  }

  public boolean isBeingDropped() {
    return storage.exists(DROP_MARK) || storage.exists(SECOND_DROP_MARK);
  }

  void requireNothingForeign() {
    requireOnly(DATA, WRITE.or(VersionFolders.OUTER));
    requireOnly(
        LOG,
        LOG_FILE.or(VersionFolders.OUTER).or(List.of(CHECKPOINTS_NAME, DROP_MARK_NAME)::contains));
    requireOnly(CHECKPOINTS, LOG_FILE.or(DROP_MARK_NAME::equals));
  }

  private void requireOnly(String folder, Predicate<String> ours) {
    for (String name : storage.list(folder)) {
      if (!ours.test(name)) {
        throw CarbyneException.invalid(
            "A table cannot be created at %s: it needs the folder %s for itself, and %s is in it."
                + " Move that away, or choose another place.",
            storage.location(), folder, name);
      }
    }
  }

  /**
   * Deletes the table. If interrupted, it leaves the table either intact or marked as being
   * dropped, and it can be run again.
   */
  void drop() {
    markDrop();
    // The log goes first, because a reader of a nested log looks for no marker while its entry is
    // there.
    storage.delete(Hint.PATH);
    delete(CHECKPOINTS, LOG_FILE);
    new Entries(storage).deleteBelow(Long.MAX_VALUE);
    delete(LOG, LOG_FILE);
    storage.mapInParallel(
        List.copyOf(writesBelow(Long.MAX_VALUE).keySet()),
        folder -> {
          storage.delete(folder);
          return folder;
        });
    uploads().keySet().forEach(storage::abort);
    deleteEmptyBelow(Long.MAX_VALUE);
    delete(STREAMS, STREAM);
    storage.child(STREAMS).deleteIfEmpty();
    storage.delete(SECOND_DROP_MARK);
    storage.delete(DROP_MARK);
    storage.child(DATA).deleteIfEmpty();
    deleteEmptyLog();
  }

  private void markDrop() {
    try {
      storage.createIfAbsent(DROP_MARK, new byte[0]);
    } catch (CarbyneException e) {
      // HDFS limits the names in one folder, and release 0.1.0 could reach that limit. One marker
      // is enough.
      if (!NoRoom.caused(e)) {
        throw e;
      }
    }
    try {
      storage.createIfAbsent(SECOND_DROP_MARK, new byte[0]);
    } catch (CarbyneException e) {
      if (!NoRoom.caused(e)) {
        throw e;
      }
      // With no room even for an empty file, the drop begins by making some.
      writesBelow(Long.MAX_VALUE).keySet().forEach(storage::delete);
      storage.createIfAbsent(SECOND_DROP_MARK, new byte[0]);
    }
  }

  private void delete(String folder, Predicate<String> ours) {
    storage.list(folder).stream()
        .filter(ours)
        .sorted()
        .forEach(name -> storage.delete(folder + "/" + name));
  }

  void deleteEmptyLog() {
    storage.child(CHECKPOINTS).deleteIfEmpty();
    storage.child(LOG).deleteIfEmpty();
    storage.deleteIfEmpty();
  }
}
