package io.carbyne.core.connect;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.carbyne.core.catalog.Tables;
import io.carbyne.core.connect.task.Tasks;
import io.carbyne.core.index.LookupCache;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import io.carbyne.format.storage.Storage;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * Opens tables, and caches what has been read of them. An engine keeps a catalog for as long as it
 * runs, and any thread may use it. A {@link Warehouse} or the engine's own metastore says which
 * folder a name stands for.
 */
public final class Catalog {
  private static final int MAX_NAMES = 10_000;

  /** Where a managed table was last found. Its id shows whether the folder still holds it. */
  private record Place(String location, String tableId) {}

  private final Cache<List<String>, Place> places =
      Caffeine.newBuilder().executor(Runnable::run).maximumSize(MAX_NAMES).build();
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

  /**
   * The newest version of a warehouse's table, if it has one of that name. A managed table that was
   * found before costs no request but its log's own: it cannot lose its name while it lives on in
   * the same folder.
   */
  public Optional<NamedTable> open(Warehouse warehouse, String database, String table) {
    List<String> name =
        List.of(
            warehouse.location(),
            database.toLowerCase(Locale.ROOT),
            table.toLowerCase(Locale.ROOT));
    Place known = places.getIfPresent(name);
    if (known != null) {
      Optional<NamedTable> same =
          openIfThere(new Warehouse.Entry(warehouse.storageAt(known.location), false))
              .filter(found -> found.snapshot().definition().id().equals(known.tableId));
      if (same.isPresent()) {
        return same;
      }
      places.invalidate(name);
    }
    Optional<NamedTable> found =
        warehouse
            .locate(database, table)
            .flatMap(
                entry ->
                    openIfThere(entry)
                        .or(
                            () ->
                                warehouse
                                    .find(database, table)
                                    .map(there -> NamedTable.open(this, there))));
    found
        .filter(opened -> !opened.entry().external())
        .ifPresent(
            opened ->
                places.put(
                    name,
                    new Place(
                        opened.entry().storage().location(), opened.snapshot().definition().id())));
    return found;
  }

  private Optional<NamedTable> openIfThere(Warehouse.Entry entry) {
    try {
      return Optional.of(NamedTable.open(this, entry));
    } catch (CarbyneException e) {
      if (e.code() != ErrorCode.NOT_FOUND) {
        throw e;
      }
      return Optional.empty();
    }
  }

  /** The cache of what index look-ups have read in this process. */
  LookupCache cache() {
    return cache;
  }
}
