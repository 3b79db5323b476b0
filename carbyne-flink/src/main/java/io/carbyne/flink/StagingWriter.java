package io.carbyne.flink;

import io.carbyne.core.connect.CommitMessage;
import io.carbyne.core.connect.StagedBatch;
import io.carbyne.core.connect.TableWriter;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.LongSupplier;
import org.apache.flink.api.connector.sink2.CommittingSinkWriter;
import org.apache.flink.table.data.RowData;
import org.jspecify.annotations.Nullable;

/**
 * Writes one subtask's rows to final data files, in a new subfolder for each checkpoint. Each
 * writer has a random name, which changes when the job restarts.
 */
final class StagingWriter implements CommittingSinkWriter<RowData, StagingWriter.Report> {
  /** What a writer wrote for one checkpoint. */
  record Staged(String subfolder, CommitMessage message) {
    private void write(DataOutput out) throws IOException {
      out.writeUTF(subfolder);
      StateCodec.writeBytes(message.encode(), out);
    }

    private static Staged read(DataInput in) throws IOException {
      return new Staged(in.readUTF(), CommitMessage.decode(StateCodec.readBytes(in)));
    }
  }

  /**
   * A report is sent even if nothing was staged, to show that the writer is alive.
   *
   * @param version no subfolder that the writer has yet to report is from below it
   */
  record Report(String writer, long version, List<Staged> staged) {
    void write(DataOutput out) throws IOException {
      out.writeUTF(writer);
      out.writeLong(version);
      StateCodec.writeList(staged, Staged::write, out);
    }

    static Report read(DataInput in) throws IOException {
      return new Report(in.readUTF(), in.readLong(), StateCodec.readList(Staged::read, in));
    }
  }

  /** An old version only makes clean-up look at a subfolder early, so it is seldom read anew. */
  private static final int CHECKPOINTS_PER_VERSION = 16;

  private final String name = UUID.randomUUID().toString();
  private final SinkTarget target;
  private final Function<String, TableWriter> newWriter;
  private final LongSupplier newestVersion;
  private long version;
  private long checkpoints;

  /** It is never reset, since one commit may take several subfolders of this writer. */
  private long rowsSeen;

  private @Nullable BatchingWriter open;

  /** The function opens the writer of a subfolder. */
  StagingWriter(
      SinkTarget target, LongSupplier newestVersion, Function<String, TableWriter> newWriter) {
    this.target = target;
    this.newWriter = newWriter;
    this.newestVersion = newestVersion;
    this.version = newestVersion.getAsLong();
  }

  static boolean wrote(String writer, String subfolder) {
    return subfolder.contains(writer);
  }

  private String subfolder() {
    return StagedBatch.subfolderOf(version, name + "-" + checkpoints);
  }

  @Override
  public void write(RowData row, Context context) {
    if (open == null) {
      open = new BatchingWriter(target, newWriter.apply(subfolder()));
    }
    open.write(row, rowsSeen++);
  }

  @Override
  public void flush(boolean endOfInput) {}

  @Override
  public Collection<Report> prepareCommit() {
    List<Staged> staged =
        open == null ? List.of() : List.of(new Staged(subfolder(), open.finish()));
    close();
    if (++checkpoints % CHECKPOINTS_PER_VERSION == 0) {
      version = newestVersion.getAsLong();
    }
    return List.of(new Report(name, version, staged));
  }

  /** Deletes any unfinished files. */
  @Override
  public void close() {
    if (open != null) {
      open.close();
      open = null;
    }
  }
}
