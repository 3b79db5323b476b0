package io.carbyne.api;

import java.util.List;
import java.util.Optional;

/**
 * What {@link Carbyne#maintain} did to one table. Later releases may add methods, so do not
 * implement it.
 */
public interface MaintenanceReport {
  /**
   * The table's name, as in {@code sales.orders}, or its location if that was given. It is a
   * database's name if its tables could not be listed.
   */
  String table();

  /** Whether the table had been dropped, and has now been deleted for good. */
  boolean purged();

  /** Why the table was left alone: its maintenance is off, or another process is at it. */
  Optional<String> skipped();

  /** The data files that were rewritten. */
  long filesCompacted();

  /** The rows of the expired partitions that were dropped. */
  long rowsExpired();

  /** The indexes and pre-aggregates whose missing parts were built. */
  int indexesCompleted();

  /** The files that only expired versions needed, and that were deleted. */
  long filesDeleted();

  /** The size of those files. */
  long bytesDeleted();

  /** One for each step that failed. The table is unharmed, and the other steps still ran. */
  List<TableException> failures();
}
