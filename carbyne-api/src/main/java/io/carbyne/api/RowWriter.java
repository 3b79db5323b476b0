package io.carbyne.api;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One transaction: readers see all its rows once it is committed, and none before. Closing it
 * uncommitted deletes what it wrote. It serves one thread at a time.
 *
 * <p>{@link ColumnType} says which values a column accepts. A row or batch that does not fit is
 * refused entirely with {@link TableException.Reason#BAD_RECORD}, and the writer remains usable.
 * After any other failure it can only be closed.
 */
public interface RowWriter extends AutoCloseable {
  /** The columns that each row must have a value or a null for. */
  List<Column> columns();

  /** Adds one row. */
  void write(@Nullable Object... values);

  /**
   * Adds many rows, column by column.
   *
   * @param columns for each column a {@code List} or an array, of primitives too, all of one
   *     length. Java treats a single array of objects as the varargs array itself, so cast it to
   *     {@code Object}
   */
  void writeBatch(Object... columns);

  /**
   * Commits the transaction. Returns the number of rows, or 0 if a write with the same label was
   * already committed.
   */
  long commit();

  @Override
  void close();
}
