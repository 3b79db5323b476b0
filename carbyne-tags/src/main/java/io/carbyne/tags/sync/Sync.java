package io.carbyne.tags.sync;

import io.carbyne.core.connect.Planner;
import io.carbyne.core.connect.TableHandle;
import io.carbyne.core.connect.task.Tasks;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.core.plan.ScanNode;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.vector.Batch;
import io.carbyne.format.vector.BatchReader;
import io.carbyne.format.vector.LongVector;
import io.carbyne.hbase.Audience;
import io.carbyne.hbase.Loader;
import io.carbyne.hbase.client.Bookmark;
import io.carbyne.hbase.client.BulkWriter;
import io.carbyne.hbase.client.Queries;
import io.carbyne.hbase.client.Store;
import io.carbyne.hbase.client.Writes;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicLong;
import org.roaringbitmap.longlong.LongIterator;
import org.roaringbitmap.longlong.Roaring64Bitmap;

/** Syncs a store with a table's newest version. The store keeps answering queries meanwhile. */
public final class Sync {
  private static final Audience EVERYONE = Audience.of("any OR NOT any").allowingUnknownTags();

  private final TableHandle table;
  private final TagColumns.Choice choice;
  private final Store store;
  private final AtomicLong written = new AtomicLong();

  /**
   * What one run did.
   *
   * @param reason why it copied every user, or empty
   */
  public record Outcome(
      long version, boolean wasUpToDate, long written, long removed, String reason) {
    @Override
    public String toString() {
      return wasUpToDate
          ? "The store is already at version %s.".formatted(version)
          : "The store is at version %s. Users written: %s, removed: %s.%s"
              .formatted(
                  version,
                  written,
                  removed,
                  reason.isEmpty() ? "" : " All were copied, since " + reason + ".");
    }
  }

  public Sync(TableHandle table, TagColumns.Choice choice, Store store) {
    this.table = table;
    this.choice = choice;
    this.store = store;
  }

  /** Returns how many users the current run has written so far. */
  public long progress() {
    return written.get();
  }

  public Outcome run(boolean copyAll) throws IOException {
    written.set(0);
    // The bookmark is read before the snapshot, so that the snapshot is never older than a version
    // in the bookmark.
    Bookmark mark = Bookmark.of(store);
    Snapshot snapshot = table.snapshot();
    TagColumns columns = choice.in(snapshot.definition());
    Scope scope = copyAll ? Scope.everyone("that was asked for") : scope(mark, snapshot, columns);
    Roaring64Bitmap changed = scope.changed();
    if (changed != null && mark.reflected() == snapshot.version()) {
      return new Outcome(snapshot.version(), true, 0, 0, "");
    }
    ScanNode scan = table.scan(snapshot);
    Roaring64Bitmap present = scope.presentIn(scan, columns);

    Bookmark begun =
        new Bookmark(
            mark.generation() + 1,
            snapshot.definition().id(),
            columns.fingerprint(),
            changed == null ? Bookmark.NOTHING : mark.reflected(),
            snapshot.version(),
            snapshot.commitId());
    mark.replaceWith(begun, store);
    Writes writes = new Writes(store, begun.generation());
    writes.repair();
    Roaring64Bitmap possiblyRemoved = changed == null ? usersInStore() : changed;
    long removed = 0;
    try (Loader loader = new BulkWriter(store, writes)) {
      for (LongIterator ids = possiblyRemoved.getLongIterator(); ids.hasNext(); ) {
        long uid = ids.next();
        if (!present.contains(uid)) {
          loader.delete(uid);
          removed++;
        }
      }
      copy(scope, scan, columns, loader);
    }
    begun.replaceWith(begun.reached(), store);
    return new Outcome(snapshot.version(), false, written.get(), removed, scope.reason());
  }

  private Scope scope(Bookmark mark, Snapshot snapshot, TagColumns columns) throws IOException {
    if (mark.tableId().equals(snapshot.definition().id())) {
      return Scope.since(mark, table, snapshot, columns);
    } else if (new Queries(store).ids(EVERYONE, Long.MIN_VALUE, 1).length > 0) {
      throw CarbyneException.invalid(
          "The store %s holds users %s. Name another with --store, or give --replace to drop them.",
          store.tables().name(),
          mark.generation() == 0 ? "that were written directly" : "of another table");
    }
    return Scope.everyone("the store was empty");
  }

  private void copy(Scope scope, ScanNode scan, TagColumns columns, Loader loader)
      throws IOException {
    ScanNode users = scope.narrow(scan, columns).select(columns.projection());
    try (BatchReader batches = new Planner(Tasks.IN_THREAD).read(users)) {
      for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
        LongVector ids = (LongVector) batch.column(0);
        for (int row = 0; row < batch.rowCount(); row++) {
          if (scope.includes(ids.get(row))) {
            loader.put(ids.get(row), columns.tagsOf(batch, row));
            written.incrementAndGet();
          }
        }
      }
    }
  }

  private Roaring64Bitmap usersInStore() throws IOException {
    Roaring64Bitmap users = new Roaring64Bitmap();
    for (long from = Long.MIN_VALUE; ; ) {
      long[] page = new Queries(store).ids(EVERYONE, from, Queries.MAX_PAGE);
      users.add(page);
      if (page.length < Queries.MAX_PAGE || page[page.length - 1] == Long.MAX_VALUE) {
        return users;
      }
      from = page[page.length - 1] + 1;
    }
  }
}
