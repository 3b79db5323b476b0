package io.carbyne.core.derived;

import io.carbyne.core.Table;
import io.carbyne.core.index.IndexKind;
import io.carbyne.core.log.DataMap;
import io.carbyne.core.log.DerivedFile;
import io.carbyne.core.log.Snapshot;
import io.carbyne.core.preaggregate.PreAggregateKind;
import io.carbyne.core.sort.SortSpace;
import io.carbyne.format.storage.Storage;
import io.carbyne.format.type.Schema;
import java.io.Serializable;
import java.util.List;
import java.util.Set;

/** What differs between indexes and pre-aggregates. {@link Upkeep} does the rest for both. */
public interface DataMapKind {
  /**
   * Writes one derived file, in a task. It may be run more than once, each time with a new path.
   */
  interface Builder extends Serializable {
    Built write(Storage storage, String path, SortSpace space);
  }

  /**
   * A finished derived file.
   *
   * @param failedTags the sources that it does not cover after all
   */
  record Built(long length, int checksum, long entries, Set<Integer> failedTags)
      implements Serializable {}

  /** Reads all of a derived file, in a task, and fails if it cannot be used. */
  interface Check extends Serializable {
    void run(Storage storage);
  }

  static DataMapKind of(DataMap dataMap) {
    return dataMap.isIndex() ? new IndexKind(dataMap) : new PreAggregateKind(dataMap);
  }

  /** Whether it is made from live rows only, so that a delete ends a file's coverage. */
  boolean followsDeletes();

  /** Whether it goes on under a new schema, or is dropped. It may throw to refuse the change. */
  boolean survives(Schema before, Schema after);

  /** Whether files that were built under one schema can answer under another. */
  boolean fits(Schema builtUnder, Schema current);

  /**
   * Plans one derived file on the driver.
   *
   * @param snapshot the table as the commit under way will leave it, which is not in the log
   * @param sources in the order of their tags
   */
  Builder builder(Table table, Snapshot snapshot, List<SourceFile> sources);

  Check check(Snapshot snapshot, DerivedFile file);

  /** Those of its files that are sound, but were built under older rules and cannot answer. */
  default Set<DerivedFile> outdatedFiles(Table table, Snapshot snapshot) {
    return Set.of();
  }
}
