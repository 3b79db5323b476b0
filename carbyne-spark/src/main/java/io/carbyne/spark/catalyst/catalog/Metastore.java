package io.carbyne.spark.catalyst.catalog;

import io.carbyne.core.connect.Warehouse;
import io.carbyne.core.connect.Warehouse.Entry;
import io.carbyne.format.storage.Storage;
import io.carbyne.hadoop.HadoopStorage;
import io.carbyne.spark.catalog.Registry;
import io.carbyne.spark.catalyst.shim.Scala;
import io.carbyne.spark.table.Locations;
import io.carbyne.spark.table.SparkTable;
import java.net.URI;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.catalog.CatalogStorageFormat;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.catalog.CatalogTableType;
import org.apache.spark.sql.catalyst.catalog.SessionCatalog;
import org.apache.spark.sql.types.StructType;
import scala.Option;
import scala.collection.immutable.Seq;

/** A registry that keeps table names in Spark's session catalog, such as a Hive metastore. */
public record Metastore(SessionCatalog catalog) implements Registry {

  @Override
  public Optional<Entry> find(String database, String table) {
    return stored(database, table)
        .filter(Metastore::isOurs)
        .map(
            found ->
                new Entry(
                    Locations.open(new Path(found.location()).toString()), isExternal(found)));
  }

  /** The record of the table of any format, or the view, that has this name. */
  Optional<CatalogTable> stored(String database, String table) {
    return has(database, table)
        ? Optional.of(catalog.externalCatalog().getTable(lower(database), lower(table)))
        : Optional.empty();
  }

  static boolean isOurs(CatalogTable table) {
    return Scala.optional(table.provider()).filter(SparkTable::isFormat).isPresent();
  }

  private static boolean isExternal(CatalogTable table) {
    return table.tableType().equals(CatalogTableType.EXTERNAL());
  }

  /** Whether a record says what an entry does. This opens no storage. */
  static boolean records(CatalogTable table, Entry entry) {
    return isExternal(table) == entry.external()
        && table.location().equals(Locations.uri(entry.storage()));
  }

  @Override
  public Optional<Storage> place(String database) {
    return Optional.of(location(database)).filter(Locations::isSupported).map(Locations::open);
  }

  /** Returns a database's folder, in the form in which Spark writes paths. */
  String location(String database) {
    return new Path(catalog.getDatabaseMetadata(database).locationUri()).toString();
  }

  /** Whether a table of any format, or a view, has this name. */
  private boolean has(String database, String table) {
    return catalog.databaseExists(database) && catalog.tableExists(identifier(database, table));
  }

  @Override
  public Storage defaultPlace(String database, String table) {
    return Locations.open(
        new Path(catalog.defaultTablePath(identifier(database, table))).toString());
  }

  @Override
  public void add(String database, String table, Entry entry) {
    catalog.createTable(
        describe(
            database, table, Locations.uri(entry.storage()), entry.external(), new StructType()),
        /* ignoreIfExists= */ false,
        /* validateLocation= */ false);
  }

  private static CatalogTable describe(
      String database, String table, URI location, boolean external, StructType columns) {
    Option<String> none = Option.empty();
    scala.collection.immutable.Map<String, String> empty = Scala.map(Map.<String, String>of());
    Seq<String> nothing = Scala.seq(List.of());
    return new CatalogTable(
        identifier(database, table),
        external ? CatalogTableType.EXTERNAL() : CatalogTableType.MANAGED(),
        new CatalogStorageFormat(Option.apply(location), none, none, none, false, empty),
        columns,
        Option.apply(SparkTable.FORMAT),
        /* partitionColumnNames= */ nothing,
        /* bucketSpec= */ Option.empty(),
        /* owner= */ "",
        /* createTime= */ System.currentTimeMillis(),
        /* lastAccessTime= */ -1,
        /* createVersion= */ "",
        /* properties= */ empty,
        /* stats= */ Option.empty(),
        /* viewText= */ none,
        /* comment= */ none,
        /* collation= */ none,
        /* unsupportedFeatures= */ nothing,
        /* tracksPartitionsInCatalog= */ false,
        /* schemaPreservesCase= */ true,
        /* ignoredProperties= */ empty,
        /* viewOriginalText= */ none);
  }

  @Override
  public void remove(String database, String table, Entry entry) {
    forget(database, table);
  }

  /** Removes a name, and leaves the folder even if the table is managed. */
  void forget(String database, String table) {
    // The catalog would delete the folder of a managed table's name, whichever table is in it.
    stored(database, table)
        .filter(found -> !isExternal(found))
        .ifPresent(
            found ->
                catalog
                    .externalCatalog()
                    .alterTable(
                        describe(
                            database,
                            table,
                            found.location(),
                            /* external= */ true,
                            new StructType())));
    catalog.dropTable(
        identifier(database, table), /* ignoreIfNotExists= */ true, /* purge= */ false);
  }

  @Override
  public void rename(String database, String table, String newDatabase, String newTable) {
    Entry entry = find(database, table).orElseThrow();
    if (!entry.external() && entry.storage() instanceof HadoopStorage folder) {
      // Hive would fall back to copying the files on a storage that cannot move them.
      folder.requireAtomicMoves();
    }
    if (Warehouse.isInOtherFolder(entry)) {
      // Hive would move the folder of the old name, which is not this table's.
      Storage target = defaultPlace(newDatabase, newTable);
      entry.storage().moveTo(target);
      add(newDatabase, newTable, new Entry(target, false));
      forget(database, table);
    } else {
      catalog.renameTable(identifier(database, table), identifier(newDatabase, newTable));
    }
  }

  /** Records a table's columns in the session catalog, which has none until this is called. */
  void setColumns(CatalogTable table, StructType columns) {
    catalog
        .externalCatalog()
        .alterTable(
            describe(
                table.database(),
                table.identifier().table(),
                table.location(),
                isExternal(table),
                columns));
  }

  private static TableIdentifier identifier(String database, String table) {
    return new TableIdentifier(lower(table), Option.apply(lower(database)));
  }

  private static String lower(String name) {
    return name.toLowerCase(Locale.ROOT);
  }
}
