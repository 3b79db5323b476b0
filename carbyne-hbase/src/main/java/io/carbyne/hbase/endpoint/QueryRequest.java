package io.carbyne.hbase.endpoint;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.carbyne.hbase.stored.Binary;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.List;

/**
 * A query about an audience in some partitions. A region answers for those of them that it holds.
 *
 * @param from the least uid that is wanted
 * @param limit how many ids each partition may give, or {@link #COUNT}
 */
public record QueryRequest(String expression, List<Integer> partitions, long from, int limit) {
  public static final int COUNT = 0;

  public void write(DataOutputStream out) throws IOException {
    Binary.writeBytes(expression.getBytes(UTF_8), out);
    Binary.writeList(partitions, out, (partition, to) -> to.writeInt(partition));
    out.writeLong(from);
    out.writeInt(limit);
  }

  static QueryRequest read(DataInputStream in) throws IOException {
    return new QueryRequest(
        new String(Binary.readBytes(in), UTF_8),
        Binary.readList(in, DataInputStream::readInt),
        in.readLong(),
        in.readInt());
  }
}
