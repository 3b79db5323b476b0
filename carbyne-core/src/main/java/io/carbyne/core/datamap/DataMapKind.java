package io.carbyne.core.datamap;

import io.carbyne.core.connect.task.SortSpace;
import io.carbyne.core.meta.DerivedFile;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.storage.Storage;
import io.carbyne.format.type.Schema;
import java.io.Serializable;
import java.util.List;
import java.util.Set;

/** What differs between indexes and pre-aggregates. The rest of their maintenance is shared. */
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
   * @param failedTags the tags of the source files that the build could not cover
   */
  record Built(long length, int checksum, long entries, Set<Integer> failedTags)
      implements Serializable {}

  /** Reads all of a derived file, in a task, and fails if it cannot be used. */
  interface Check extends Serializable {
    void run(Storage storage);

    default boolean passes(Storage storage) {
      try {
        run(storage);
        return true;
      } catch (CarbyneException damage) {
        return false;
      }
    }
  }

  /**
   * Whether the index or pre-aggregate is kept after a schema change. This may throw to refuse the
   * change.
   */
  boolean survives(Schema before, Schema after);

  /**
   * Plans one derived file on the driver.
   *
   * @param snapshot the table as the commit under way will leave it, which is not in the log
   * @param sources in the order of their tags
   */
  Builder builder(Snapshot snapshot, List<SourceFile> sources);

  Check check(Snapshot snapshot, DerivedFile file);
}
