package io.carbyne.spark.catalyst.catalog;

import io.carbyne.core.connect.Catalog;
import io.carbyne.core.connect.NamedTable;
import io.carbyne.core.connect.Warehouse;
import io.carbyne.core.connect.Warehouse.Entry;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.storage.Storage;
import io.carbyne.format.type.Schema;
import io.carbyne.spark.catalog.Registry;
import io.carbyne.spark.catalyst.shim.Scala;
import io.carbyne.spark.data.SparkTypes;
import io.carbyne.spark.table.Locations;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.spark.sql.catalyst.catalog.CatalogDatabase;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.catalog.SessionCatalog;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A registry for an in-memory session catalog. The warehouse keeps the names across restarts, and
 * the session catalog holds a copy, so that Spark's own commands see them.
 *
 * @param withColumns whether the copy includes the columns, which JDBC's metadata calls read. That
 *     costs a read of every table's log when the application starts.
 */
public record MirroredNames(Warehouse warehouse, Metastore mirror, boolean withColumns)
    implements Registry {
  private static final Logger LOG = LoggerFactory.getLogger(MirroredNames.class);

  @Override
  public Optional<Entry> find(String database, String table) {
    return lookUp(database, table, () -> warehouse.find(database, table), entry -> entry);
  }

  @Override
  public Optional<NamedTable> open(Catalog tables, String database, String table) {
    return lookUp(
        database, table, () -> tables.open(warehouse, database, table), NamedTable::entry);
  }

  /** Asks the warehouse with no lock held, and then brings the copy up to date. */
  private <T> Optional<T> lookUp(
      String database, String table, Supplier<Optional<T>> search, Function<T, Entry> entryOf) {
    Optional<CatalogTable> before = copyOf(database, table);
    if (before.isPresent() && !Metastore.isOurs(before.get())) {
      return Optional.empty();
    }
    Optional<T> found = search.get();
    Optional<Entry> entry = found.map(entryOf);
    if (entry.isPresent()) {
      copyDatabase(database);
    }
    synchronized (lock()) {
      Optional<CatalogTable> copy = mirror.stored(database, table);
      boolean isCurrent =
          copy.isPresent()
              && entry.isPresent()
              && Metastore.isOurs(copy.get())
              && Metastore.records(copy.get(), entry.get());
      // If the copy has changed meanwhile, the thread that changed it may know better.
      if (!isCurrent && copy.equals(before)) {
        copy.ifPresent(stale -> mirror.forget(database, table));
        entry.ifPresent(current -> mirror.add(database, table, current));
      }
    }
    return found;
  }

  /** All sessions share the external catalog. No request of a storage is made under this lock. */
  private Object lock() {
    return mirror.catalog().externalCatalog();
  }

  private Optional<CatalogTable> copyOf(String database, String table) {
    synchronized (lock()) {
      return mirror.stored(database, table);
    }
  }

  @Override
  public Optional<Storage> place(String database) {
    return Locations.isSupported(mirror.location(database))
        ? Optional.of(warehouse.place(database))
        : Optional.empty();
  }

  private void copyDatabase(String name) {
    SessionCatalog catalog = mirror.catalog();
    if (!catalog.databaseExists(name)) {
      catalog.createDatabase(
          new CatalogDatabase(
              name, "", Locations.uri(warehouse.place(name)), Scala.map(Map.<String, String>of())),
          /* ignoreIfExists= */ true);
    }
  }

  @Override
  public Storage defaultPlace(String database, String table) {
    // A database on an unsupported storage is not in the warehouse, and the mirror's error explains
    // why.
    return Locations.isSupported(mirror.location(database))
        ? warehouse.defaultPlace(database, table)
        : mirror.defaultPlace(database, table);
  }

  @Override
  public void tableCreated(Entry entry) {
    warehouse.claim(entry);
  }

  @Override
  public void add(String database, String table, Entry entry) {
    warehouse.add(database, table, entry);
    find(database, table);
  }

  @Override
  public void remove(String database, String table, Entry entry) {
    warehouse.remove(database, table, entry);
    find(database, table);
  }

  @Override
  public void rename(String database, String table, String newDatabase, String newTable) {
    warehouse.rename(database, table, newDatabase, newTable);
    find(database, table);
    find(newDatabase, newTable);
  }

  @Override
  public void databaseCreated(String database) {
    String location = mirror.location(database);
    if (Locations.isSupported(location)) {
      warehouse.createDatabase(database, Locations.open(location));
    }
  }

  @Override
  public void databaseDropped(String database) {
    warehouse.dropDatabase(database);
  }

  @Override
  public void refresh() {
    for (String database : warehouse.databases()) {
      try {
        copyDatabase(database);
        Set<String> names = new HashSet<>(warehouse.tables(database));
        names.addAll(Scala.list(mirror.catalog().externalCatalog().listTables(database)));
        names.forEach(table -> refresh(database, table));
      } catch (CarbyneException e) {
        // An unreachable database must not hide the others.
        LOG.warn("The database {} cannot be read: {}", database, e.getMessage());
      }
    }
  }

  private void refresh(String database, String table) {
    try {
      Optional<Entry> entry =
          find(database, table)
              .filter(
                  found ->
                      withColumns
                          && copyOf(database, table)
                              .filter(copy -> copy.schema().isEmpty())
                              .isPresent());
      entry.ifPresent(
          found ->
              columnsSeen(
                  database,
                  table,
                  new Catalog().table(found.storage()).snapshot().definition().schema()));
    } catch (CarbyneException e) {
      // A table that cannot be read must not hide the others.
      LOG.warn("{}.{} cannot be read: {}", database, table, e.getMessage());
    }
  }

  @Override
  public void columnsSeen(String database, String table, Schema columns) {
    if (withColumns) {
      synchronized (lock()) {
        mirror
            .stored(database, table)
            .filter(Metastore::isOurs)
            .ifPresent(copy -> mirror.setColumns(copy, SparkTypes.of(columns)));
      }
    }
  }
}
