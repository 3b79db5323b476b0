package io.carbyne.spark.catalog;

import io.carbyne.core.connect.Catalog;
import io.carbyne.core.connect.NamedTable;
import io.carbyne.core.connect.Warehouse.Entry;
import io.carbyne.format.storage.Storage;
import io.carbyne.format.type.Schema;
import java.util.Optional;

/** Keeps the names of Carbyne's tables. Everything else about a table is in its folder. */
public interface Registry {
  Optional<Entry> find(String database, String table);

  /** Finds a table, and reads its newest version. */
  default Optional<NamedTable> open(Catalog tables, String database, String table) {
    return find(database, table).map(entry -> NamedTable.open(tables, entry));
  }

  /** Returns the folder of a database's managed tables, unless its storage cannot hold any. */
  Optional<Storage> place(String database);

  /** Returns the folder that has the name of a managed table. */
  Storage defaultPlace(String database, String table);

  /** Called after a table has been created, and before its name is added. */
  default void tableCreated(Entry entry) {}

  void add(String database, String table, Entry entry);

  /**
   * Takes a name from the table at an entry, and leaves the folder even if the table is managed.
   */
  void remove(String database, String table, Entry entry);

  /** Renames a table. Its folder moves too, if it is in the default location. */
  void rename(String database, String table, String newDatabase, String newTable);

  /** Called with a table's newest columns, so that the registry can record them. */
  default void columnsSeen(String database, String table, Schema columns) {}

  /** Called after a database has been created. */
  default void databaseCreated(String database) {}

  default void databaseDropped(String database) {}

  /** Picks up the changes that other processes have made. It is called before names are listed. */
  default void refresh() {}
}
