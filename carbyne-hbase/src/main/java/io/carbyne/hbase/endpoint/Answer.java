package io.carbyne.hbase.endpoint;

import io.carbyne.hbase.stored.Binary;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.BitSet;

/**
 * One partition's count, or its ids in ascending order.
 *
 * @param known which of the expression's tags have a user in the range that was queried
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record Answer(int partition, BitSet known, long count, long[] ids) {
  void write(DataOutputStream out) throws IOException {
    out.writeInt(partition);
    Binary.writeBytes(known.toByteArray(), out);
    out.writeLong(count);
    ByteBuffer packed = ByteBuffer.allocate(ids.length * Long.BYTES);
    packed.asLongBuffer().put(ids);
    Binary.writeBytes(packed.array(), out);
  }

  public static Answer read(DataInputStream in) throws IOException {
    int partition = in.readInt();
    BitSet known = BitSet.valueOf(Binary.readBytes(in));
    long count = in.readLong();
    byte[] packed = Binary.readBytes(in);
    long[] ids = new long[packed.length / Long.BYTES];
    ByteBuffer.wrap(packed).asLongBuffer().get(ids);
    return new Answer(partition, known, count, ids);
  }
}
