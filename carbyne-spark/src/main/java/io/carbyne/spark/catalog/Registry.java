package io.carbyne.spark.catalog;

import io.carbyne.core.connect.Warehouse.Entry;
import io.carbyne.format.storage.Storage;
import io.carbyne.format.type.Schema;
import java.util.Optional;

/** Keeps the names of Carbyne's tables. Everything else about a table is in its folder. */
public interface Registry {
  Optional<Entry> find(String database, String table);

  /** Where a new table goes if it is given no location. */
  Storage defaultPlace(String database, String table);

  /** Takes note of a table that has just been created, before it is named. */
  default void tableCreated(Entry entry) {}

  void add(String database, String table, Entry entry);

  void remove(String database, String table);

  /** Moves the table's folder too, if it is in its default place. */
  void rename(String database, String table, String newDatabase, String newTable);

  /** Takes note of a table's newest columns. */
  default void columnsSeen(String database, String table, Schema columns) {}

  /** Takes note of a database that has been created. */
  default void databaseCreated(String database) {}

  default void databaseDropped(String database) {}

  /** Catches up with what other processes did, before names are listed. */
  default void refresh() {}
}
