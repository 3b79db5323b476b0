package io.carbyne.core.derived;

import io.carbyne.core.datamap.SourceFile;
import io.carbyne.core.meta.DerivedFile;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Decides which data files go into one derived file. A new file is merged with the others of its
 * size tier when there are enough of them, so a table has a few files in each tier, and a row is
 * rebuilt once for each tier.
 */
final class TieredMergePolicy {
  private static final int FAN_IN = 8;

  /** Files below this many rows are all of the lowest tier, which costs little to rebuild. */
  private static final long LOWEST_TIER_ROWS = 8_192;

  /**
   * Below this many rows, building in a separate task saves less than the extra file costs every
   * search.
   */
  private static final long MIN_TASK_ROWS = 1 << 20;

  /** Bounds what one merge can add to a write. Only a single data file can have more. */
  private static final long MAX_ROWS = 32 << 20;

  private TieredMergePolicy() {}

  /** The existing files to merge with so many new rows, given the rows that each one covers. */
  static Set<DerivedFile> peersOf(long newRows, Map<DerivedFile, Long> existing) {
    Set<DerivedFile> merged = new HashSet<>();
    for (long rows = newRows; ; ) {
      int tier = tier(rows);
      List<DerivedFile> peers = new ArrayList<>();
      long total = rows;
      for (Map.Entry<DerivedFile, Long> file : existing.entrySet()) {
        if (!merged.contains(file.getKey())
            && tier(file.getValue()) <= tier
            && total + file.getValue() <= MAX_ROWS) {
          peers.add(file.getKey());
          total += file.getValue();
        }
      }
      if (peers.size() < FAN_IN - 1) {
        return merged;
      }
      merged.addAll(peers);
      rows = total;
    }
  }

  private static int tier(long rows) {
    int tier = 0;
    for (long size = LOWEST_TIER_ROWS; size <= rows; size *= FAN_IN) {
      tier++;
    }
    return tier;
  }

  /** Cuts a list into runs of even size, enough to keep this many tasks busy. */
  static List<List<SourceFile>> groups(List<SourceFile> files, int parallelism) {
    long total = files.stream().mapToLong(SourceFile::rows).sum();
    long count = Math.max(1, Math.min(parallelism, total / MIN_TASK_ROWS));
    long target = total / count;
    List<List<SourceFile>> groups = new ArrayList<>();
    long rows = 0;
    for (SourceFile file : files) {
      boolean full = groups.size() < count && rows + file.rows() / 2 > target;
      if (groups.isEmpty() || full || rows + file.rows() > MAX_ROWS) {
        groups.add(new ArrayList<>());
        rows = 0;
      }
      groups.get(groups.size() - 1).add(file);
      rows += file.rows();
    }
    return groups;
  }
}
