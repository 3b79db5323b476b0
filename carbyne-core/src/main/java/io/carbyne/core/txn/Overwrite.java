package io.carbyne.core.txn;

import io.carbyne.core.meta.Partition;
import io.carbyne.core.scan.RowSet;
import java.util.function.Predicate;

/** Which of a table's rows a write replaces. */
public sealed interface Overwrite {
  /** The choices that need no values. */
  enum Whole implements Overwrite {
    NOTHING,
    EVERYTHING,
    /** The partitions that the write has rows for; everything, if the table has no partitions. */
    WRITTEN_PARTITIONS
  }

  /** The partitions that pass a test, in the types of the definition that the write began with. */
  record Chosen(Predicate<Partition> partitions) implements Overwrite {}

  /** Rows of the snapshot that the write began at. It overlaps other writes as a merge does. */
  record Rows(RowSet rows) implements Overwrite {}
}
