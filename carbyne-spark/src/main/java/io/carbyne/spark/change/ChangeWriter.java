package io.carbyne.spark.change;

import io.carbyne.core.manifest.ManifestPart;
import io.carbyne.core.scan.RowAddresses;
import io.carbyne.core.scan.RowSet;
import io.carbyne.core.write.TaskWriter;
import io.carbyne.format.CarbyneException;
import io.carbyne.spark.data.RowBatcher;
import io.carbyne.spark.data.Serialized;
import io.carbyne.spark.write.TaskWriters;
import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.write.DeltaWriter;
import org.apache.spark.sql.connector.write.WriterCommitMessage;
import org.jspecify.annotations.Nullable;

/** One task's part of a change. An updated row is deleted where it was, and written anew. */
final class ChangeWriter implements DeltaWriter<InternalRow> {
  /** What a task sends to the driver. It has no files if it only deleted. */
  record Output(
      RowSet deleted, List<ManifestPart> files, long inserted, Map<Integer, Long> updatedByFile)
      implements Serializable {}

  private record NewRows(TaskWriter files, RowBatcher batcher) {}

  private final TaskWriters writers;
  private final RowSet gone = new RowSet();
  private final Map<Integer, Long> updatedByFile = new HashMap<>();
  private @Nullable NewRows added;
  private long inserted;

  ChangeWriter(TaskWriters writers) {
    this.writers = writers;
  }

  static CarbyneException severalPartners() {
    return CarbyneException.invalid(
        "A row to update has more than one partner in the subquery. Nothing changed; narrow its condition, or aggregate its rows.");
  }

  @Override
  public void delete(InternalRow metadata, InternalRow id) {
    // A MERGE that only deletes may match a row many times.
    gone.add(id.getLong(0));
  }

  @Override
  public void update(InternalRow metadata, InternalRow id, InternalRow row) {
    if (!gone.add(id.getLong(0))) {
      throw severalPartners();
    }
    add(row);
    updatedByFile.merge(RowAddresses.file(id.getLong(0)), 1L, Long::sum);
  }

  @Override
  public void insert(InternalRow row) {
    add(row);
    inserted++;
  }

  private void add(InternalRow row) {
    if (added == null) {
      TaskWriter files = writers.open();
      added =
          new NewRows(files, new RowBatcher(writers.plan().definition().schema(), files::write));
    }
    added.batcher.add(row);
  }

  @Override
  public WriterCommitMessage commit() {
    List<ManifestPart> files = List.of();
    if (added != null) {
      added.batcher.flush();
      files = List.of(added.files.finish());
    }
    return Serialized.of(new Output(gone, files, inserted, updatedByFile));
  }

  @Override
  public void abort() {}

  @Override
  public void close() {
    if (added != null) {
      added.files.close();
    }
  }
}
