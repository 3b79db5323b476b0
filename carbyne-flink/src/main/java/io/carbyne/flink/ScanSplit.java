package io.carbyne.flink;

import io.carbyne.core.connect.Split;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.List;
import java.util.UUID;
import org.apache.flink.api.connector.source.SourceSplit;

/**
 * An encoded split, and how many of its rows have been emitted. A split returns its rows in the
 * same order every time.
 *
 * @param query the {@link ScanFingerprint} of the scan that the split belongs to
 */
@SuppressWarnings("ArrayRecordComponent") // Flink tells splits apart by their ids.
record ScanSplit(int number, UUID query, byte[] encoded, long rowsDone) implements SourceSplit {
  static StateCodec<ScanSplit> codec() {
    return new StateCodec<>(ScanSplit::write, List.of(ScanSplit::readFirstLayout, ScanSplit::read));
  }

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

  /** Release 0.1.0 wrote the same fields, but encoded the split with Java's serialization. */
  static ScanSplit readFirstLayout(DataInput in) throws IOException {
    ScanSplit saved = read(in);
    return new ScanSplit(
        saved.number, saved.query, Split.upgradeFromFirstRelease(saved.encoded), saved.rowsDone);
  }
}
