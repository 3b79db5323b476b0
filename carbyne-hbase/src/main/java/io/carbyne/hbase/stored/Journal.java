package io.carbyne.hbase.stored;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Result;

/**
 * The changes of a partition that are in the index, and may not be in the forward table yet.
 *
 * @param clock the timestamp of the partition's last write, which only grows
 * @param generation the generation of the newest sync; writes from older syncs are refused
 */
public record Journal(long clock, long generation, List<Entry> entries) {
  /** One batch of changes, and the timestamp that it has in both tables. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  public record Entry(long time, byte[] encoded) {
    public List<Change> changes() throws IOException {
      return Binary.decode(encoded, Change::readAll);
    }
  }

  public static Get request(int partition) {
    return new Get(Keys.journalRow(partition));
  }

  public static Journal of(Result row) throws IOException {
    return row.isEmpty() ? new Journal(0, 0, List.of()) : Binary.decode(row.value(), Journal::read);
  }

  /**
   * Advances the journal's clock. It always moves forward, even if the server's clock has gone
   * back.
   */
  public Journal tick(long now, long writerGeneration) {
    return new Journal(Math.max(now, clock + 1), Math.max(generation, writerGeneration), entries);
  }

  public Journal with(List<Change> changes) throws IOException {
    Entry entry = new Entry(clock, Binary.encode(changes, Change::writeAll));
    return new Journal(
        clock, generation, Stream.concat(entries.stream(), Stream.of(entry)).toList());
  }

  public Journal after(long time) {
    return new Journal(
        clock, generation, entries.stream().filter(each -> each.time > time).toList());
  }

  public long bytes() {
    return entries.stream().mapToLong(entry -> entry.encoded.length).sum();
  }

  public void write(DataOutputStream out) throws IOException {
    out.writeLong(clock);
    out.writeLong(generation);
    Binary.writeList(
        entries,
        out,
        (entry, to) -> {
          to.writeLong(entry.time);
          Binary.writeBytes(entry.encoded, to);
        });
  }

  public static Journal read(DataInputStream in) throws IOException {
    return new Journal(
        in.readLong(),
        in.readLong(),
        Binary.readList(in, from -> new Entry(from.readLong(), Binary.readBytes(from))));
  }
}
