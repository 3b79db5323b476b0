package io.carbyne.spark.catalog;

import io.carbyne.core.connect.Catalog;
import io.carbyne.core.connect.NamedTable;
import io.carbyne.core.connect.Warehouse;
import io.carbyne.core.connect.Warehouse.Entry;
import io.carbyne.format.storage.Storage;
import java.util.Optional;

/** A registry that keeps table names in the warehouse folder alone. */
public record WarehouseNames(Warehouse warehouse) implements Registry {

  @Override
  public Optional<Entry> find(String database, String table) {
    return warehouse.find(database, table);
  }

  @Override
  public Optional<NamedTable> open(Catalog tables, String database, String table) {
    return tables.open(warehouse, database, table);
  }

  @Override
  public Optional<Storage> place(String database) {
    return Optional.of(warehouse.place(database));
  }

  @Override
  public Storage defaultPlace(String database, String table) {
    return warehouse.defaultPlace(database, table);
  }

  @Override
  public void add(String database, String table, Entry entry) {
    warehouse.add(database, table, entry);
  }

  @Override
  public void remove(String database, String table, Entry entry) {
    warehouse.remove(database, table, entry);
  }

  @Override
  public void rename(String database, String table, String newDatabase, String newTable) {
    warehouse.rename(database, table, newDatabase, newTable);
  }

  @Override
  public void tableCreated(Entry entry) {
    warehouse.claim(entry);
  }
}
