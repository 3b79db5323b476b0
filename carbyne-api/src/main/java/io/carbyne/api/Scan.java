package io.carbyne.api;

import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * A selection of rows and columns from one version of a table, or from a file. A scan is immutable:
 * each step returns a new scan, which any thread can read any number of times. The order of rows is
 * not defined.
 */
public interface Scan {
  /** The columns of its rows. */
  List<Column> columns();

  /** Keeps only these columns, in this order. Names match in any letter case. */
  Scan select(String... columns);

  /**
   * Keeps only the rows for which the condition is true, in addition to any earlier condition. The
   * condition may name columns that are not selected. It must be added before any limit.
   */
  Scan where(Where condition);

  /** At most this many of its rows. */
  Scan limit(long rows);

  /** Counts the rows, using statistics and indexes where possible. */
  long count();

  /** Reads as the stream is consumed. Close a stream that is not read to its end. */
  Stream<Row> stream();

  /** Passes each row to the action. */
  default void forEach(Consumer<? super Row> action) {
    try (Stream<Row> rows = stream()) {
      rows.forEach(action);
    }
  }

  /** All the rows, in memory. */
  default List<Row> toList() {
    try (Stream<Row> rows = stream()) {
      return rows.toList();
    }
  }
}
