package io.carbyne.api;

import java.time.Instant;
import java.util.List;

/**
 * A table. Each call starts from its newest version, whoever committed that, and each change is one
 * commit. Any number of threads and processes may use it at once.
 */
public interface CarbyneTable {
  /** The columns, in the order in which rows are written. */
  List<Column> columns();

  /** The newest version. A new table is at 0, and each commit adds 1. */
  long version();

  /** Every row of the newest version. The scan does not see later commits. */
  Scan scan();

  /** Every row of a version that has not been cleaned, with the columns that it had. */
  Scan scanVersion(long version);

  /** Every row of the last version that was committed at or before a time. */
  Scan scanAsOf(Instant time);

  /** The rows that have this value. It is quick on a sort column, or on one with an index. */
  default List<Row> lookup(String column, Object value) {
    return scan().where(Where.equal(column, value)).toList();
  }

  /** Starts to add rows. Their indexes and pre-aggregates are committed with them. */
  RowWriter append();

  /**
   * Starts an idempotent append: a table commits only the first of the writes that have the same
   * label.
   *
   * @param label up to 256 characters
   */
  RowWriter append(String label);

  /** Starts to write rows that replace all that the table has when they are committed. */
  RowWriter overwrite();

  /** Deletes the rows for which a condition is true, and returns how many were deleted. */
  long delete(Where condition);

  /**
   * Creates an index and builds it. Every later write maintains it.
   *
   * @param kind such as {@code lookup}, {@code bloomfilter} or {@code lucene}
   */
  void createIndex(String name, String kind, String... columns);
}
