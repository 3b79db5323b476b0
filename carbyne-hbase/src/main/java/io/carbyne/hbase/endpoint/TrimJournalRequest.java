package io.carbyne.hbase.endpoint;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;

/**
 * Tells a partition to drop its journal entries up to a time, because the forward table now has
 * them.
 */
public record TrimJournalRequest(int partition, long time) {
  public void write(DataOutputStream out) throws IOException {
    out.writeInt(partition);
    out.writeLong(time);
  }

  static TrimJournalRequest read(DataInputStream in) throws IOException {
    return new TrimJournalRequest(in.readInt(), in.readLong());
  }
}
