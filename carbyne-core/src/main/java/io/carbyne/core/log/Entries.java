package io.carbyne.core.log;

import io.carbyne.core.meta.Milestones;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.core.proto.EntryProto;
import io.carbyne.format.storage.Drafts;
import io.carbyne.format.storage.Storage;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A log's entries. The first ones lie directly in the log's folder, and the later ones in {@link
 * VersionFolders}. The last of the first ones says where that change happens.
 */
record Entries(Storage storage) {
  /**
   * No earlier entry is nested. In a table that release 0.1.0 took further, nesting begins later.
   */
  static final long FIRST_NESTED = VersionFolders.SIZE;

  LogFolder flat() {
    return new LogFolder(storage, TableFolder.LOG, "");
  }

  private LogFolder nested(long version) {
    return new LogFolder(storage, VersionFolders.of(TableFolder.LOG, version), "");
  }

  /** The folder for the entry that follows a snapshot. Null stands for a log with no entry yet. */
  LogFolder after(@Nullable Snapshot base) {
    return base == null ? flat() : folderOf(base.version() + 1, base.milestones());
  }

  /**
   * The folder of a version's entry, by the milestones of that version, the one before or a later
   * one.
   */
  LogFolder folderOf(long version, Milestones milestones) {
    return milestones.isNested(version) ? nested(version) : flat();
  }

  /** Whether a snapshot's own entry is there. */
  boolean holds(Snapshot snapshot) {
    return folderOf(snapshot.version(), snapshot.milestones())
        .holds(snapshot.version(), snapshot.commitId());
  }

  /** Reads an entry from wherever it is. */
  EntryProto require(long version) {
    EntryProto entry = version < FIRST_NESTED ? null : nested(version).read(version);
    entry = entry != null ? entry : flat().read(version);
    if (entry == null) {
      throw (version < FIRST_NESTED ? flat() : nested(version))
          .file(version)
          .damaged("is missing", null);
    }
    return entry;
  }

  /** Those from one version to another, both included. */
  List<EntryProto> require(long first, long last) {
    return storage.inParallel(
        LongStream.rangeClosed(first, last)
            .<Supplier<EntryProto>>mapToObj(version -> () -> require(version))
            .toList());
  }

  /** Names an entry's file for an error message. */
  String describe(EntryProto entry) {
    return folderOf(entry.getVersion(), MilestonesCodec.decode(entry.getMilestones()))
        .describe(entry.getVersion());
  }

  /**
   * The paths of the entries above a version, newest first. It lists every folder that may hold
   * one.
   */
  List<String> pathsAbove(long version) {
    VersionFolders folders = new VersionFolders(storage, TableFolder.LOG);
    return folders.list(withFlat(folders.from(version))).stream()
        .flatMap(List::stream)
        .filter(path -> isEntry(path) && versionOf(path) > version)
        .sorted(Comparator.comparingLong(Entries::versionOf).reversed())
        .toList();
  }

  /** The highest version above a given one that has an entry, or else the given one. */
  long newestAbove(long version) {
    return pathsAbove(version).stream().findFirst().map(Entries::versionOf).orElse(version);
  }

  /**
   * Deletes the entries below a version, and returns their number. The newest entry of each folder
   * goes last, so a reader that still finds its own entry also finds that a later one exists.
   */
  int deleteBelow(long limit) {
    VersionFolders folders = new VersionFolders(storage, TableFolder.LOG);
    List<String> nested = folders.below(limit);
    List<String> early = new ArrayList<>();
    List<String> last = new ArrayList<>();
    List<String> drafts = new ArrayList<>();
    for (List<String> folder : folders.list(withFlat(nested))) {
      List<String> doomed =
          folder.stream()
              .filter(path -> isEntry(path) && versionOf(path) < limit)
              .sorted()
              .toList();
      if (!doomed.isEmpty()) {
        early.addAll(doomed.subList(0, doomed.size() - 1));
        last.add(doomed.get(doomed.size() - 1));
      }
      folder.stream()
          .filter(
              path ->
                  Drafts.targetOf(path)
                      .filter(target -> isEntry(target) && versionOf(target) <= limit)
                      .isPresent())
          .forEach(drafts::add);
    }
    // These are what writers left whose versions others have committed.
    storage.deleteFiles(drafts);
    storage.deleteFiles(early);
    storage.deleteFiles(last);
    folders.deleteEmpty(nested, limit);
    return early.size() + last.size();
  }

  private static List<String> withFlat(List<String> nested) {
    return Stream.concat(Stream.of(TableFolder.LOG), nested.stream()).toList();
  }

  private static boolean isEntry(String path) {
    return LogFolder.NAME.test(nameOf(path));
  }

  static long versionOf(String path) {
    return LogFolder.versionOf(nameOf(path));
  }

  private static String nameOf(String path) {
    return path.substring(path.lastIndexOf('/') + 1);
  }
}
