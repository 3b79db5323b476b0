package io.carbyne.core.maintain;

import io.carbyne.format.filter.Statistics;
import io.carbyne.format.type.Value;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the groups of files that are worth rewriting. It reads nothing. Each group lies in one
 * partition, and becomes one sorted run.
 *
 * <p>A file joins a merge only if it is cheap to copy, or if the smaller files of the merge are
 * together about as large. So each costly copy of a row about doubles the file that it is in, and a
 * row is copied a logarithmic number of times. This is the rule of RocksDB's universal compaction.
 *
 * @param targetBytes how large a group of small files may be
 * @param cheapBytes the size up to which a file joins any merge
 * @param mustRewrite the files that are rewritten even alone
 * @param areEnough whether some small files of a partition are worth a merge by themselves
 */
record FileGroupPlanner(
    long targetBytes,
    long cheapBytes,
    Predicate<LiveFile> mustRewrite,
    Predicate<List<LiveFile>> areEnough) {
  /** A file is small if this many of its size fit in the target. */
  private static final int SMALL_SHARE = 4;

  /** Files overlap badly if a look-up of one key must open this many. */
  private static final int MIN_OVERLAP = 8;

  /** One task merges a group, which bounds its size. */
  private static final int MAX_OVERLAPPING_FILES = 16;

  private static final Comparator<@Nullable Value> KEYS =
      Comparator.nullsFirst(Comparator.naturalOrder());
  private static final Comparator<LiveFile> BY_KEY =
      (a, b) -> KEYS.compare(a.keys().min(), b.keys().min());

  static boolean isSmall(long bytes, long targetBytes) {
    return bytes * SMALL_SHARE < targetBytes;
  }

  private boolean isSmall(long bytes) {
    return isSmall(bytes, targetBytes);
  }

  /** Groups of small files and of those that must be rewritten. */
  List<List<LiveFile>> merges(List<LiveFile> files) {
    return byPartition(files).stream().flatMap(partition -> mergesIn(partition).stream()).toList();
  }

  /** The {@link #merges}, and groups of the other large files whose keys overlap badly. */
  List<List<LiveFile>> mergesAndOverlaps(List<LiveFile> files) {
    List<List<LiveFile>> groups = new ArrayList<>();
    for (List<LiveFile> partition : byPartition(files)) {
      groups.addAll(mergesIn(partition));
      groups.addAll(
          overlapsIn(
              partition.stream()
                  .filter(file -> !mustRewrite.test(file) && !isSmall(file.liveBytes()))
                  .toList()));
    }
    return groups;
  }

  /** Groups of the files that must be rewritten, and of no others. */
  List<List<LiveFile>> rewrites(List<LiveFile> files) {
    return merges(files.stream().filter(mustRewrite).toList());
  }

  private static Collection<List<LiveFile>> byPartition(List<LiveFile> files) {
    return files.stream()
        .collect(Collectors.groupingBy(LiveFile::partition, TreeMap::new, Collectors.toList()))
        .values();
  }

  private List<List<LiveFile>> mergesIn(List<LiveFile> files) {
    List<LiveFile> required = files.stream().filter(mustRewrite).toList();
    List<LiveFile> small =
        ofLikeSize(
            files.stream()
                .filter(file -> !mustRewrite.test(file) && isSmall(file.liveBytes()))
                .toList(),
            LiveFile.liveBytes(required));
    if (required.isEmpty() && (small.isEmpty() || !areEnough.test(small))) {
      return List.of();
    }
    // Files of nearby keys go together, so that the new files overlap no more than they must.
    Set<LiveFile> joining = Set.copyOf(small);
    List<LiveFile> chosen =
        files.stream()
            .filter(file -> mustRewrite.test(file) || joining.contains(file))
            .sorted(BY_KEY)
            .toList();
    List<List<LiveFile>> groups = new ArrayList<>();
    long bytes = 0;
    for (LiveFile file : chosen) {
      if (groups.isEmpty() || bytes + file.liveBytes() > targetBytes) {
        groups.add(new ArrayList<>());
        bytes = 0;
      }
      groups.get(groups.size() - 1).add(file);
      bytes += file.liveBytes();
    }
    groups.removeIf(group -> group.size() == 1 && !mustRewrite.test(group.get(0)));
    return groups;
  }

  /**
   * The files less those that are too large to join the rest, and so many bytes that are rewritten
   * anyway.
   */
  private List<LiveFile> ofLikeSize(List<LiveFile> files, long rewrittenBytes) {
    List<LiveFile> bySize =
        files.stream().sorted(Comparator.comparingLong(LiveFile::liveBytes)).toList();
    int count = 0;
    long smaller = rewrittenBytes;
    for (int i = 0; i < bySize.size(); i++) {
      long bytes = bySize.get(i).liveBytes();
      // Two files of about one size count as equal.
      if (bytes <= Math.max(cheapBytes, smaller + smaller / 4)) {
        count = i + 1;
      }
      smaller += bytes;
    }
    return bySize.subList(0, count);
  }

  /**
   * Sweeps over the keys, and takes files wherever too many of their ranges share a stretch. The
   * files of a sorted run only touch, so they are never taken together again.
   */
  private List<List<LiveFile>> overlapsIn(List<LiveFile> files) {
    List<List<LiveFile>> groups = new ArrayList<>();
    List<LiveFile> open = new ArrayList<>();
    for (LiveFile file :
        files.stream().filter(FileGroupPlanner::spansKeys).sorted(BY_KEY).toList()) {
      Predicate<LiveFile> hasEnded =
          earlier -> KEYS.compare(earlier.keys().max(), file.keys().min()) <= 0;
      if (open.size() == MAX_OVERLAPPING_FILES || open.stream().anyMatch(hasEnded)) {
        takeOverlapping(open, groups);
        open.removeIf(hasEnded);
      }
      open.add(file);
    }
    takeOverlapping(open, groups);
    return groups;
  }

  private void takeOverlapping(List<LiveFile> open, List<List<LiveFile>> groups) {
    List<LiveFile> group = ofLikeSize(open, 0);
    if (group.size() >= MIN_OVERLAP) {
      groups.add(group);
      open.removeAll(group);
    }
  }

  /** Sorting cannot part the files of one key, or those whose bounds are cut short or missing. */
  private static boolean spansKeys(LiveFile file) {
    Statistics keys = file.keys();
    return keys.minExact() && keys.maxExact() && KEYS.compare(keys.min(), keys.max()) < 0;
  }
}
