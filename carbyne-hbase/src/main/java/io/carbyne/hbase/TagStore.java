package io.carbyne.hbase;

import io.carbyne.hbase.client.BulkWriter;
import io.carbyne.hbase.client.Queries;
import io.carbyne.hbase.client.Store;
import io.carbyne.hbase.client.StoreTables;
import io.carbyne.hbase.client.Writes;
import io.carbyne.hbase.stored.Change;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.SortedSet;
import org.apache.hadoop.hbase.client.Connection;
import org.jspecify.annotations.Nullable;

/**
 * Users and their tags in HBase. A store is safe for many threads and many processes. A change to
 * one user is atomic: if it fails, it has happened either completely or not at all, and it can be
 * repeated.
 */
public final class TagStore implements AutoCloseable {
  /** The default number of partitions, which suits up to a few hundred million users. */
  public static final int DEFAULT_PARTITIONS = 32;

  private final Store store;
  private final Queries queries;
  private final Writes writes;

  private TagStore(Store store) {
    this.store = store;
    this.queries = new Queries(store);
    this.writes = new Writes(store, Writes.DIRECT);
  }

  /**
   * Creates the tables {@code <name>_forward} and {@code <name>_index}, unless they exist.
   *
   * @param partitions a power of two from 4 to 4,096, which cannot be changed later
   * @param coprocessorJar a location that HBase's servers can read, or null if the jar is on their
   *     class path. An existing store switches to this jar, or keeps its own if this is null
   */
  public static void create(
      Connection connection, String name, int partitions, @Nullable String coprocessorJar)
      throws IOException {
    StoreTables.of(name).create(connection, partitions, coprocessorJar);
  }

  /** Deletes both tables, if they exist. */
  public static void drop(Connection connection, String name) throws IOException {
    StoreTables.of(name).drop(connection);
  }

  /** Opens a store. The caller remains responsible for closing the connection. */
  public static TagStore open(Connection connection, String name) throws IOException {
    return new TagStore(Store.open(connection, name));
  }

  /** Adds tags to a user, who need not be in the store yet. */
  public void set(long uid, Tag... tags) throws IOException {
    update(uid, List.of(tags), List.of());
  }

  /** Removes tags from a user. The user stays in the store even with no tags left. */
  public void remove(long uid, Tag... tags) throws IOException {
    update(uid, List.of(), List.of(tags));
  }

  /** Removes some tags and then adds some, in one step. */
  public void update(long uid, Collection<Tag> added, Collection<Tag> removed) throws IOException {
    writes.write(Change.update(uid, added, removed));
  }

  /** Gives a user these tags and no others. */
  public void put(long uid, Collection<Tag> tags) throws IOException {
    writes.write(Change.replace(uid, tags));
  }

  public void delete(long uid) throws IOException {
    writes.write(Change.delete(uid));
  }

  public Loader loader() {
    return new BulkWriter(store, writes);
  }

  /** A user's tags, or nothing if the user is not in the store. */
  public Optional<SortedSet<Tag>> get(long uid) throws IOException {
    return queries.tagsOf(uid);
  }

  public long count(Audience audience) throws IOException {
    return queries.count(audience);
  }

  /** Returns the first page of ids, in signed order. A page holds at most a million ids. */
  public long[] ids(Audience audience, int limit) throws IOException {
    return queries.ids(audience, Long.MIN_VALUE, limit);
  }

  /** Returns the page that follows an id. A page that is shorter than the limit is the last. */
  public long[] idsAfter(Audience audience, long after, int limit) throws IOException {
    return after == Long.MAX_VALUE ? new long[0] : queries.ids(audience, after + 1, limit);
  }

  /**
   * Completes the writes of writers that crashed. Only programs that read the forward table
   * directly need this.
   */
  public void repair() throws IOException {
    writes.repair();
  }

  @Override
  public void close() {
    store.close();
  }
}
