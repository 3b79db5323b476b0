package io.carbyne.core.connect;

import io.carbyne.core.catalog.Tables;
import io.carbyne.core.connect.task.Tasks;
import io.carbyne.core.index.LookupCache;
import io.carbyne.format.storage.Storage;

/**
 * Opens tables, and caches what has been read of them. An engine keeps a catalog for as long as it
 * runs, and any thread may use it. A {@link Warehouse} or the engine's own metastore says which
 * folder a name stands for.
 */
public final class Catalog {
  private final Tasks tasks;
  private final LookupCache cache;
  private final Tables tables;

  /** For a process with no engine, which does all work in the calling thread. */
  public Catalog() {
    this(Tasks.IN_THREAD);
  }

  /** The tasks run the tables' own work, such as building indexes and compacting. */
  public Catalog(Tasks tasks) {
    this(tasks, new LookupCache());
  }

  private Catalog(Tasks tasks, LookupCache cache) {
    this.tasks = tasks;
    this.cache = cache;
    this.tables = new Tables(tasks, cache);
  }

  /**
   * Returns a catalog that has its own log cache, and shares this catalog's large cache of indexes
   * and pages.
   */
  public Catalog forAnotherSession() {
    return new Catalog(tasks, cache);
  }

  /** A catalog that sees nothing that this one has cached, and shares only its bound on memory. */
  public Catalog forAnotherUser() {
    return new Catalog(tasks, cache.newCompartment());
  }

  /** The table in a folder, which need not exist yet. */
  public TableHandle table(Storage folder) {
    return new TableHandle(tables.at(folder), tasks);
  }

  /** The cache of what index look-ups have read in this process. */
  LookupCache cache() {
    return cache;
  }
}
