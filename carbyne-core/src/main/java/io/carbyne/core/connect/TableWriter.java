package io.carbyne.core.connect;

import io.carbyne.core.connect.task.Scratch;
import io.carbyne.core.scan.RowAddresses;
import io.carbyne.core.scan.RowSet;
import io.carbyne.core.write.TaskWriter;
import io.carbyne.core.write.WritePlan;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.vector.Batch;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Writes the rows of one attempt of one task, and notes the rows that it deletes. Closing a writer
 * that has not finished deletes its files.
 */
public final class TableWriter implements AutoCloseable {
  private final WritePlan plan;
  private final Scratch scratch;
  private final RowSet deleted = new RowSet();
  private final Map<Integer, Long> updatedByFile = new HashMap<>();

  /** Opened with the first rows, since a task that only deletes needs no room to sort. */
  private @Nullable TaskWriter files;

  TableWriter(WritePlan plan, Scratch scratch) {
    this.plan = plan;
    this.scratch = scratch;
  }

  /** Copies the rows, which have a vector for each of the table's columns. */
  public void write(Batch rows) {
    if (files == null) {
      files = plan.newWriter(scratch.space());
    }
    files.write(rows);
  }

  /** Deletes the row at a {@link RowChangeOperation#ROW_ADDRESS}. A MERGE may do so many times. */
  public void delete(long address) {
    deleted.add(address);
  }

  /** Deletes the old version of an updated row. The caller writes the new version. */
  public void deleteForUpdate(long address) {
    if (!deleted.add(address)) {
      throw updatedTwice();
    }
    updatedByFile.merge(RowAddresses.file(address), 1L, Long::sum);
  }

  static CarbyneException updatedTwice() {
    return CarbyneException.invalid(
        "A row to update has more than one partner in the subquery. Nothing changed; narrow its condition, or aggregate its rows.");
  }

  /** Makes the files durable. They join the table only when the message is committed. */
  public CommitMessage finish() {
    return new CommitMessage(files == null ? null : files.finish(), deleted, updatedByFile);
  }

  @Override
  public void close() {
    if (files != null) {
      files.close();
    }
  }
}
