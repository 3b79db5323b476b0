package io.carbyne.hbase.client;

import io.carbyne.hbase.endpoint.Protocol;
import io.carbyne.hbase.endpoint.TrimJournalRequest;
import io.carbyne.hbase.endpoint.Write;
import io.carbyne.hbase.stored.Binary;
import io.carbyne.hbase.stored.Change;
import io.carbyne.hbase.stored.Journal;
import java.io.IOException;
import java.util.List;

/**
 * Writes changes in three steps. First the index applies them and records them in the partition's
 * journal. Then everything in the journal is applied to the forward table. Last, those journal
 * entries are removed. So the next writer completes the work of a writer that crashed.
 *
 * @param generation the generation of the sync that is writing, or {@link #DIRECT}
 */
public record Writes(Store store, long generation) {
  public static final long DIRECT = 0;

  public void write(Change change) throws IOException {
    write(store.partitioning().partitionOf(change.uid()), List.of(change));
  }

  /** Applies and empties every journal, and fences off the syncs of earlier generations. */
  public void repair() throws IOException {
    store.inParallel(store.partitions(), partition -> write(partition, List.of()));
  }

  /** Returns the time of the write. */
  long write(int partition, List<Change> changes) throws IOException {
    Write write = new Write(partition, generation, changes);
    while (true) {
      byte[] reply = store.call(partition, Protocol.Method.WRITE, write, Write::write);
      Write.Receipt receipt = Binary.decode(reply, Write.Receipt::read);
      if (write.isOvertakenIn(receipt.journal())) {
        throw Bookmark.overtaken(store);
      }
      applyJournal(partition, receipt.journal());
      if (receipt.accepted()) {
        return receipt.journal().clock();
      }
    }
  }

  private void applyJournal(int partition, Journal journal) throws IOException {
    if (journal.entries().isEmpty()) {
      return;
    }
    ForwardTable forward = new ForwardTable(store);
    for (Journal.Entry entry : journal.entries()) {
      forward.apply(entry.changes(), entry.time());
    }
    store.call(
        partition,
        Protocol.Method.SETTLE,
        new TrimJournalRequest(partition, journal.clock()),
        TrimJournalRequest::write);
  }
}
