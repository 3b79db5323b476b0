package io.carbyne.core.log;

import io.carbyne.core.proto.EntryProto;
import io.carbyne.format.storage.Storage;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Numbered log files of one kind in one folder: entries, or checkpoints.
 *
 * @param suffix what follows the number in their names
 */
record LogFolder(Storage storage, String folder, String suffix) {

  private static final int DIGITS = 19;

  /** The name of a log file of any kind. */
  static final Predicate<String> NAME =
      Pattern.compile("0[0-9]{18}(\\.start|\\.horizon)?").asMatchPredicate();

  LogFile file(long version) {
    return new LogFile(storage, path(version));
  }

  String describe(long version) {
    return file(version).describe();
  }

  String path(long version) {
    String digits = Long.toString(version);
    return folder + "/" + "0".repeat(DIGITS - digits.length()) + digits + suffix;
  }

  /** The versions that have a file, newest first. */
  List<Long> list() {
    return among(storage.list(folder));
  }

  /** The versions among some listed file names, newest first. */
  List<Long> among(List<String> names) {
    return names.stream()
        .filter(name -> NAME.test(name) && name.substring(DIGITS).equals(suffix))
        .map(LogFolder::versionOf)
        .sorted(Comparator.reverseOrder())
        .toList();
  }

  static long versionOf(String name) {
    return Long.parseLong(name.substring(0, DIGITS));
  }

  /** The highest version that has a file, or -1. */
  long newest() {
    return list().stream().findFirst().orElse(-1L);
  }

  /** The commit that made the file's version. */
  static String commitId(EntryProto entry) {
    return entry.getCommitIds(entry.getCommitIdsCount() - 1);
  }

  boolean holds(long version, String commitId) {
    EntryProto entry = read(version);
    return entry != null && commitId(entry).equals(commitId);
  }

  void delete(long version) {
    storage.delete(path(version));
  }

  /** Deletes a version's file, unless it is another commit's. */
  void takeBack(long version, String commitId) {
    if (holds(version, commitId)) {
      delete(version);
    }
  }

  boolean has(long version) {
    return storage.exists(path(version));
  }

  boolean createIfAbsent(EntryProto entry) {
    return storage.createIfAbsent(path(entry.getVersion()), LogFile.encode(entry));
  }

  /** Null if there is no such file. */
  @Nullable EntryProto read(long version) {
    return file(version).readEntry(version);
  }

  EntryProto require(long version) {
    return file(version).requireEntry(version);
  }
}
