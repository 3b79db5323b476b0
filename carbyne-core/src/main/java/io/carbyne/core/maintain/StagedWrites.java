package io.carbyne.core.maintain;

import io.carbyne.core.log.TableFolder;
import io.carbyne.format.storage.Storage;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The claimed subfolders of a table's {@link StagingFolder}s that one clean-up considers. They are
 * those from below its horizon, so their number does not grow with the history that it keeps.
 */
final class StagedWrites {
  private record Group(StagingFolder folder, String path) {}

  private record Write(StagingFolder folder, String name) {
    String path() {
      return folder.pathOf(name);
    }
  }

  private final Storage table;
  private final long limit;
  private final List<StagingFolder> folders;
  private final List<Write> writes;

  private StagedWrites(Storage table, long limit, List<StagingFolder> folders, List<Write> writes) {
    this.table = table;
    this.limit = limit;
    this.folders = folders;
    this.writes = writes;
  }

  /** Lists the claimed subfolders from below a version. */
  static StagedWrites below(Storage table, long limit) {
    List<StagingFolder> folders =
        new TableFolder(table)
            .stagingFolders().stream().map(path -> new StagingFolder(table, path)).toList();
    List<Group> groups =
        flatMap(
            table,
            folders,
            folder ->
                folder.groupsBelow(limit).stream().map(path -> new Group(folder, path)).toList());
    List<Write> writes =
        flatMap(
            table,
            groups,
            group ->
                group.folder.claimedIn(group.path, limit).stream()
                    .map(name -> new Write(group.folder, name))
                    .toList());
    return new StagedWrites(
        table, limit, groups.stream().map(Group::folder).distinct().toList(), writes);
  }

  private static <T, R> List<R> flatMap(Storage table, List<T> inputs, Function<T, List<R>> work) {
    return table.mapInParallel(inputs, work).stream().flatMap(List::stream).toList();
  }

  /**
   * Those that no commit after the kept versions can take. The others stay however old they are.
   *
   * <p>A kept file does not prove that its subfolder is settled. A tag may keep it, while versions
   * that the clean-up has not read need the subfolder's other files.
   */
  StagedWrites settledBy(KeptFiles kept) {
    List<Write> settled =
        flatMap(
            table,
            writes,
            write ->
                write.folder.isSettled(write.name, kept.reached(), kept.tableIds())
                    ? List.of(write)
                    : List.<Write>of());
    return new StagedWrites(table, limit, folders, settled);
  }

  /** The subfolders, relative to the table. */
  Stream<String> paths() {
    return writes.stream().map(Write::path);
  }

  /** After a sweep, deletes the claims of the subfolders that are gone, and any empty folders. */
  void releaseAllBut(Set<String> keptFolders) {
    table.deleteFiles(
        writes.stream()
            .filter(write -> !keptFolders.contains(write.path()))
            .map(write -> write.folder.claimOf(write.name))
            .toList());
    table.mapInParallel(
        folders,
        folder -> {
          folder.deleteEmptyBelow(limit);
          return folder;
        });
  }
}
