package io.carbyne.core.log;

import io.carbyne.format.storage.Storage;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * Two levels of folders for things that are numbered by version, so that no folder grows with a
 * table's age. Version 1,234,567 belongs in {@code v12xxxxx/v12345xx}.
 */
public record VersionFolders(Storage storage, String root) {
  /**
   * The versions in one inner folder. A reader lists such a folder for each query, so it is small.
   */
  static final int SIZE = 100;

  private static final int OUTER_SIZE = 100_000;
  static final Predicate<String> OUTER = Pattern.compile("v[0-9]{1,13}x{5}").asMatchPredicate();
  private static final Predicate<String> INNER =
      Pattern.compile("v[0-9]{1,16}xx").asMatchPredicate();

  /** The inner folder of a version, relative to the table. */
  public static String of(String root, long version) {
    return root + "/v" + version / OUTER_SIZE + "xxxxx/v" + version / SIZE + "xx";
  }

  /** The inner folders that may hold a version below a limit, oldest first. */
  public List<String> below(long limit) {
    return matching(root, OUTER, limit).stream()
        .flatMap(outer -> matching(outer, INNER, limit).stream())
        .toList();
  }

  /** The inner folders from that of a version on, oldest first. */
  public List<String> from(long version) {
    return matching(root, OUTER, Long.MAX_VALUE).stream()
        .filter(outer -> firstVersion(outer) + OUTER_SIZE > version)
        .flatMap(outer -> matching(outer, INNER, Long.MAX_VALUE).stream())
        .filter(inner -> firstVersion(inner) + SIZE > version)
        .toList();
  }

  private List<String> matching(String folder, Predicate<String> level, long limit) {
    return storage.list(folder).stream()
        .filter(level)
        .map(name -> folder + "/" + name)
        .filter(path -> firstVersion(path) < limit)
        .sorted(Comparator.comparingLong(VersionFolders::firstVersion))
        .toList();
  }

  private static long firstVersion(String folder) {
    return Long.parseLong(folder.substring(folder.lastIndexOf('v') + 1).replace('x', '0'));
  }

  /** The names in each of some folders, as paths relative to the table. */
  List<List<String>> list(List<String> folders) {
    return storage.mapInParallel(
        folders, folder -> storage.list(folder).stream().map(name -> folder + "/" + name).toList());
  }

  /**
   * Deletes those of some inner folders that are empty, and that no version from a limit on belongs
   * in.
   */
  public void deleteEmpty(List<String> folders, long limit) {
    folders.stream()
        .filter(inner -> firstVersion(inner) + SIZE <= limit)
        .forEach(inner -> storage.child(inner).deleteIfEmpty());
    folders.stream()
        .map(inner -> inner.substring(0, inner.lastIndexOf('/')))
        .distinct()
        .filter(outer -> firstVersion(outer) + OUTER_SIZE <= limit)
        .forEach(outer -> storage.child(outer).deleteIfEmpty());
  }
}
