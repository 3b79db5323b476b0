package io.carbyne.core.meta;

import java.util.Optional;

/** What an overwrite does to the partitions that it has no rows for. */
public enum OverwriteMode {
  /** Empties those partitions. */
  STATIC,
  /** Keeps those partitions. */
  DYNAMIC;

  /**
   * The mode of one write. Its own option wins over the session's setting. If the user set neither,
   * the mode is dynamic, since that loses fewer rows.
   */
  public static OverwriteMode of(Optional<OverwriteMode> option, Optional<OverwriteMode> session) {
    return option.or(() -> session).orElse(DYNAMIC);
  }

  /**
   * Whether the written rows decide which partitions are replaced. If not, the statement does.
   *
   * @param fixedLevels how many of the partition columns the statement gives a value for
   */
  public boolean replacesWrittenPartitions(TableDefinition table, long fixedLevels) {
    return this == DYNAMIC && fixedLevels < table.partitioning().size();
  }
}
