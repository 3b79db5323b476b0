package io.carbyne.flink;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.UUID;
import org.apache.flink.api.connector.source.SourceSplit;

/**
 * An encoded split, and how many of its rows have been passed on. They always come in one order.
 *
 * @param query tells the scan that planned it from any with other columns, filter or limit
 */
@SuppressWarnings("ArrayRecordComponent") // Flink tells splits apart by their ids.
record ScanSplit(int number, UUID query, byte[] encoded, long rowsDone) implements SourceSplit {
  @Override
  public String splitId() {
    return Integer.toString(number);
  }

  void write(DataOutput out) throws IOException {
    out.writeInt(number);
    out.writeUTF(query.toString());
    out.writeLong(rowsDone);
    out.writeInt(encoded.length);
    out.write(encoded);
  }

  static ScanSplit read(DataInput in) throws IOException {
    int number = in.readInt();
    UUID query = UUID.fromString(in.readUTF());
    long rowsDone = in.readLong();
    byte[] encoded = new byte[in.readInt()];
    in.readFully(encoded);
    return new ScanSplit(number, query, encoded, rowsDone);
  }
}
