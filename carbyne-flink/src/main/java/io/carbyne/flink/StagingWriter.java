package io.carbyne.flink;

import io.carbyne.api.RowWriter;
import io.carbyne.core.connect.StagedBatch;
import io.carbyne.format.storage.Storage;
import io.carbyne.format.type.Schema;
import io.carbyne.sdk.LoneFile;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import org.apache.flink.api.connector.sink2.CommittingSinkWriter;
import org.apache.flink.table.data.RowData;
import org.jspecify.annotations.Nullable;

/**
 * Writes one subtask's rows to one staged file per checkpoint. Each writer has a random name, which
 * changes when the job restarts.
 */
final class StagingWriter implements CommittingSinkWriter<RowData, StagingWriter.Report> {
  /**
   * The files that a writer made for one checkpoint. A report is sent even with no files, to show
   * that the writer is alive.
   */
  record Report(String writer, List<String> files) {
    void write(DataOutput out) throws IOException {
      out.writeUTF(writer);
      StateCodec.writeNames(files, out);
    }

    static Report read(DataInput in) throws IOException {
      return new Report(in.readUTF(), StateCodec.readNames(in));
    }
  }

  private final String name = UUID.randomUUID().toString();
  private final Storage folder;
  private final Schema columns;
  private final Function<RowData, @Nullable Object[]> values;
  private long filesDone;
  private @Nullable RowWriter file;

  StagingWriter(Storage folder, Schema columns, Function<RowData, @Nullable Object[]> values) {
    this.folder = folder;
    this.columns = columns;
    this.values = values;
  }

  static boolean wrote(String writer, String file) {
    return file.startsWith(writer);
  }

  private String fileName() {
    return StagedBatch.fileName(name, filesDone);
  }

  @Override
  public void write(RowData row, Context context) {
    if (file == null) {
      file = new LoneFile(folder, fileName()).create(columns);
    }
    file.write(values.apply(row));
  }

  @Override
  public void flush(boolean endOfInput) {}

  @Override
  public Collection<Report> prepareCommit() {
    if (file == null) {
      return List.of(new Report(name, List.of()));
    }
    file.commit();
    file = null;
    Report report = new Report(name, List.of(fileName()));
    filesDone++;
    return List.of(report);
  }

  /** Deletes the unfinished file. */
  @Override
  public void close() {
    if (file != null) {
      file.close();
    }
  }
}
