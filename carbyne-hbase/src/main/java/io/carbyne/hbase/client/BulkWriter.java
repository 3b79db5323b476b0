package io.carbyne.hbase.client;

import io.carbyne.hbase.Loader;
import io.carbyne.hbase.Tag;
import io.carbyne.hbase.stored.Change;
import io.carbyne.hbase.stored.Chunks;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** Gathers changes by partition, so that one rewrite of a bitmap serves thousands of users. */
public final class BulkWriter implements Loader {
  private static final int MAX_BATCH_BYTES = 2 << 20;
  private static final int MAX_BYTES = 64 << 20;
  private static final int BYTES_OF_USER = 64;
  private static final int BYTES_OF_TAG = 8;
  private static final int MAX_IN_FLIGHT = 4;
  private static final int MAX_CHANGES_IN_LIGHT_CHUNK = 16;

  private final Store store;
  private final Writes writes;
  private final List<Batch> batches;
  private final int batchBytes;
  private final Deque<Future<?>> inFlight = new ArrayDeque<>();
  private boolean open = true;

  private static final class Batch {
    final Map<Long, Change> changes = new LinkedHashMap<>();
    long bytes;
    @Nullable Future<?> sent;
  }

  public BulkWriter(Store store, Writes writes) {
    this.store = store;
    this.writes = writes;
    this.batches = store.partitions().stream().map(partition -> new Batch()).toList();
    this.batchBytes = Math.min(MAX_BATCH_BYTES, MAX_BYTES / batches.size());
  }

  @Override
  public void put(long uid, Collection<Tag> tags) throws IOException {
    add(Change.replace(uid, tags));
  }

  @Override
  public void delete(long uid) throws IOException {
    add(Change.delete(uid));
  }

  private void add(Change change) throws IOException {
    if (!open) {
      throw new IllegalStateException("The loader has failed or is closed");
    }
    int partition = store.partitioning().partitionOf(change.uid());
    Batch batch = batches.get(partition);
    batch.changes.put(change.uid(), change);
    batch.bytes += BYTES_OF_USER;
    for (Tag tag : change.added()) {
      batch.bytes += BYTES_OF_TAG + tag.length();
    }
    if (batch.bytes >= batchBytes) {
      // If an earlier batch has failed, send throws and the loader stays closed.
      open = false;
      send(partition);
      open = true;
    }
  }

  private void send(int partition) throws IOException {
    Batch batch = batches.get(partition);
    if (batch.changes.isEmpty()) {
      return;
    }
    // A partition's batches must not overtake each other.
    if (batch.sent != null) {
      Store.await(batch.sent);
    }
    if (inFlight.size() == MAX_IN_FLIGHT) {
      Store.await(inFlight.element());
      inFlight.removeFirst();
    }
    List<Change> changes = new ArrayList<>(batch.changes.values());
    batch.changes.clear();
    batch.bytes = 0;
    batch.sent = store.start(() -> writeByChunk(partition, changes));
    inFlight.add(batch.sent);
  }

  /**
   * Splits a batch into writes that each have at most one heavily changed chunk, because a server
   * holds every cell of a write in memory.
   */
  private int writeByChunk(int partition, List<Change> changes) throws IOException {
    changes.sort(Comparator.comparingLong(Change::uid));
    int unsent = 0;
    for (int start = 0, end = 1; end <= changes.size(); end++) {
      boolean last = end == changes.size();
      if (last || chunkOf(changes.get(end)) != chunkOf(changes.get(start))) {
        if (last || end - start > MAX_CHANGES_IN_LIGHT_CHUNK) {
          writes.write(partition, changes.subList(unsent, end));
          unsent = end;
        }
        start = end;
      }
    }
    return unsent;
  }

  private long chunkOf(Change change) {
    return Chunks.chunkOf(store.partitioning().numberOf(change.uid()));
  }

  @Override
  public void close() throws IOException {
    try {
      if (open) {
        open = false;
        for (int partition = 0; partition < batches.size(); partition++) {
          send(partition);
        }
        for (Future<?> sent : inFlight) {
          Store.await(sent);
        }
      }
    } finally {
      inFlight.forEach(BulkWriter::awaitIgnoringFailure);
    }
  }

  /**
   * Waits for a batch and ignores its failure. A batch that was still running could overwrite what
   * the caller writes next.
   */
  private static void awaitIgnoringFailure(Future<?> sent) {
    try {
      Store.await(sent);
    } catch (IOException | RuntimeException e) {
      // The caller has been given the first failure.
    }
  }
}
