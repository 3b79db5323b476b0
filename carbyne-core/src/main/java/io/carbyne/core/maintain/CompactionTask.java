package io.carbyne.core.maintain;

import io.carbyne.core.scan.RowSplit;
import java.io.Serializable;
import java.util.List;
import java.util.stream.IntStream;

/** The files that one task of a compaction rewrites. No two of its groups share a partition. */
record CompactionTask(List<Group> groups) implements Serializable {
  /** Files of one partition, which become one sorted run. */
  record Group(List<Source> sources) implements Serializable {}

  /**
   * One file's live rows, each followed by its address.
   *
   * @param file its number among the snapshot's files
   * @param sorted whether they come in the table's present order
   * @param pageBytes about what one page of it takes once decoded
   */
  record Source(RowSplit rows, int file, boolean sorted, long pageBytes) implements Serializable {}

  IntStream files() {
    return groups.stream().flatMap(group -> group.sources.stream()).mapToInt(Source::file);
  }
}
