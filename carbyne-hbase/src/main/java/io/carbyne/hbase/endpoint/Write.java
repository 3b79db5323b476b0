package io.carbyne.hbase.endpoint;

import io.carbyne.hbase.stored.Change;
import io.carbyne.hbase.stored.Journal;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.List;

/**
 * A request to apply changes to distinct users of one partition.
 *
 * @param generation the generation of the sync that is writing, or 0 for a direct write
 */
public record Write(int partition, long generation, List<Change> changes) {
  /**
   * Whether the write was applied, and the journal of changes that the forward table may still
   * lack.
   */
  public record Receipt(boolean accepted, Journal journal) {
    void write(DataOutputStream out) throws IOException {
      out.writeBoolean(accepted);
      journal.write(out);
    }

    public static Receipt read(DataInputStream in) throws IOException {
      return new Receipt(in.readBoolean(), Journal.read(in));
    }
  }

  public boolean isOvertakenIn(Journal journal) {
    return generation > 0 && generation < journal.generation();
  }

  public void write(DataOutputStream out) throws IOException {
    out.writeInt(partition);
    out.writeLong(generation);
    Change.writeAll(changes, out);
  }

  static Write read(DataInputStream in) throws IOException {
    return new Write(in.readInt(), in.readLong(), Change.readAll(in));
  }
}
