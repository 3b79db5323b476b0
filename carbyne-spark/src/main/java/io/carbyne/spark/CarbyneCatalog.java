package io.carbyne.spark;

import io.carbyne.core.connect.TableHandle;
import io.carbyne.core.connect.Warehouse;
import io.carbyne.core.connect.Warehouse.Entry;
import io.carbyne.core.meta.Names;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.format.CarbyneException;
import io.carbyne.spark.catalog.CarbyneTables;
import io.carbyne.spark.catalog.DatabaseGuard;
import io.carbyne.spark.catalog.NamedTables;
import io.carbyne.spark.catalog.Registry;
import io.carbyne.spark.catalog.TableDrops;
import io.carbyne.spark.catalog.WarehouseDatabases;
import io.carbyne.spark.catalog.WarehouseNames;
import io.carbyne.spark.catalyst.EarlyRules;
import io.carbyne.spark.catalyst.catalog.SessionRegistry;
import io.carbyne.spark.catalyst.shim.CachedTables;
import io.carbyne.spark.catalyst.shim.Sessions;
import io.carbyne.spark.inspect.SparkMetadataTable;
import io.carbyne.spark.options.Versions;
import io.carbyne.spark.table.DefinitionChanges;
import io.carbyne.spark.table.Locations;
import io.carbyne.spark.table.SparkTable;
import io.carbyne.spark.table.Staged;
import io.carbyne.spark.table.UncheckedTarget;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.NamespaceAlreadyExistsException;
import org.apache.spark.sql.catalyst.analysis.NoSuchNamespaceException;
import org.apache.spark.sql.catalyst.analysis.NoSuchTableException;
import org.apache.spark.sql.catalyst.analysis.NonEmptyNamespaceException;
import org.apache.spark.sql.catalyst.analysis.TableAlreadyExistsException;
import org.apache.spark.sql.connector.catalog.Column;
import org.apache.spark.sql.connector.catalog.DelegatingCatalogExtension;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.catalog.StagedTable;
import org.apache.spark.sql.connector.catalog.StagingTableCatalog;
import org.apache.spark.sql.connector.catalog.SupportsNamespaces;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.TableCatalog;
import org.apache.spark.sql.connector.catalog.TableCatalogCapability;
import org.apache.spark.sql.connector.catalog.TableChange;
import org.apache.spark.sql.connector.catalog.TableInfo;
import org.apache.spark.sql.connector.catalog.TableWritePrivilege;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/**
 * Carbyne's catalog for Spark. As {@code spark_catalog}, it delegates tables of other formats to
 * Spark. Under any other name it needs the option {@code warehouse}, and holds only Carbyne tables.
 */
@SuppressWarnings("NullAway.Init") // Spark calls initialize first.
public final class CarbyneCatalog extends DelegatingCatalogExtension
    implements StagingTableCatalog, CarbyneTables {
  private static final String WAREHOUSE = "warehouse";
  private static final String LIST_COLUMNS = "list-columns";

  private Registry registry;
  private NamedTables tables;
  private boolean named;

  @Override
  public void initialize(String name, CaseInsensitiveStringMap options) {
    named = !name.equalsIgnoreCase(Sessions.SESSION_CATALOG);
    for (String key : options.keySet()) {
      Names.among(
          "option of the catalog %s named".formatted(name),
          key,
          named ? List.of(WAREHOUSE) : List.of(LIST_COLUMNS, "defaultDatabase"));
    }
    if (!named) {
      registry = SessionRegistry.of(SparkSession.active(), options.getBoolean(LIST_COLUMNS, false));
    } else if (options.containsKey(WAREHOUSE)) {
      Warehouse warehouse =
          new Warehouse(Locations.resolve(options.get(WAREHOUSE)), Locations::open);
      setDelegateCatalog(new WarehouseDatabases(name, warehouse));
      registry = new WarehouseNames(warehouse);
    } else {
      throw CarbyneException.invalid(
          "The catalog %1$s has no folder. Set spark.sql.catalog.%1$s.%2$s.", name, WAREHOUSE);
    }
    tables = new NamedTables(name, registry);
    registry.refresh();
  }

  @Override
  public Set<TableCatalogCapability> capabilities() {
    return Set.of(TableCatalogCapability.SUPPORT_COLUMN_DEFAULT_VALUE);
  }

  @Override
  public Identifier[] listTables(String[] namespace) throws NoSuchNamespaceException {
    registry.refresh();
    return super.listTables(namespace);
  }

  @Override
  public boolean tableExists(Identifier name) {
    return tables.find(name).isPresent() || super.tableExists(name);
  }

  @Override
  public Table loadTable(Identifier name) throws NoSuchTableException {
    Optional<Table> ours = tableOrMetadata(name, this::findOurs);
    return ours.isPresent() ? ours.get() : super.loadTable(name);
  }

  private static Optional<Table> tableOrMetadata(
      Identifier name, Function<Identifier, Optional<SparkTable>> loader) {
    return SparkMetadataTable.find(name, loader).or(() -> loader.apply(name));
  }

  @Override
  public Table loadTable(Identifier name, Set<TableWritePrivilege> privileges)
      throws NoSuchTableException {
    Table table = loadTable(name);
    return table instanceof SparkTable ours
            && privileges.contains(TableWritePrivilege.INSERT)
            && EarlyRules.runLate(SparkSession.active())
        ? new UncheckedTarget(ours)
        : table;
  }

  @Override
  public Optional<SparkTable> findOurs(Identifier name) {
    Optional<SparkTable> ours = tables.loadLatest(name);
    ours.ifPresent(
        table -> {
          CachedTables.dropIfStale(CachedTables.nameOf(name(), name), table);
          registry.columnsSeen(name.namespace()[0], name.name(), table.definition().schema());
        });
    return ours;
  }

  @Override
  public Table loadTable(Identifier name, String version) throws NoSuchTableException {
    Optional<Table> ours =
        tableOrMetadata(name, owner -> load(owner, table -> Versions.find(table, version)));
    return ours.isPresent() ? ours.get() : super.loadTable(name, version);
  }

  @Override
  public Table loadTable(Identifier name, long micros) throws NoSuchTableException {
    Instant time = Instant.EPOCH.plus(micros, ChronoUnit.MICROS);
    Optional<Table> ours =
        tableOrMetadata(name, owner -> load(owner, table -> table.snapshotAsOf(time)));
    return ours.isPresent() ? ours.get() : super.loadTable(name, micros);
  }

  private Optional<SparkTable> load(Identifier name, Function<TableHandle, Snapshot> version) {
    return tables.find(name).map(entry -> tables.load(name, entry, version));
  }

  @Override
  public Table createTable(
      Identifier name, Column[] columns, Transform[] partitions, Map<String, String> properties)
      throws TableAlreadyExistsException, NoSuchNamespaceException {
    return createTable(
        name,
        new TableInfo.Builder()
            .withColumns(columns)
            .withPartitions(partitions)
            .withProperties(properties)
            .build());
  }

  @Override
  public Table createTable(Identifier name, TableInfo info)
      throws TableAlreadyExistsException, NoSuchNamespaceException {
    if (!isOurs(info)) {
      return ((TableCatalog) delegate).createTable(name, info);
    }
    requireFreeName(name);
    return tables.create(name, info);
  }

  private boolean isOurs(TableInfo info) {
    String format = info.properties().get(TableCatalog.PROP_PROVIDER);
    return SparkTable.isFormat(format) || (named && format == null);
  }

  private void requireFreeName(Identifier name)
      throws TableAlreadyExistsException, NoSuchNamespaceException {
    if (!namespaceExists(name.namespace())) {
      throw new NoSuchNamespaceException(name.namespace());
    } else if (tableExists(name)) {
      throw new TableAlreadyExistsException(name);
    }
  }

  @Override
  public StagedTable stageCreate(Identifier name, TableInfo info)
      throws TableAlreadyExistsException, NoSuchNamespaceException {
    return stageCreate(name, info, "CREATE TABLE");
  }

  private StagedTable stageCreate(Identifier name, TableInfo info, String statement)
      throws TableAlreadyExistsException, NoSuchNamespaceException {
    if (isOurs(info)) {
      requireFreeName(name);
      return tables.stage(name, info, statement);
    }
    createTable(name, info);
    try {
      return new Staged(loadTable(name), () -> {}, () -> dropTable(name));
    } catch (NoSuchTableException e) {
      throw new IllegalStateException(name + " was dropped while it was being created", e);
    }
  }

  @Override
  public StagedTable stageReplace(Identifier name, TableInfo info)
      throws NoSuchTableException, NoSuchNamespaceException {
    if (!tableExists(name)) {
      throw new NoSuchTableException(name);
    }
    return stageOver(name, info, "REPLACE TABLE");
  }

  @Override
  public StagedTable stageCreateOrReplace(Identifier name, TableInfo info)
      throws NoSuchNamespaceException {
    return stageOver(name, info, "CREATE OR REPLACE TABLE");
  }

  private StagedTable stageOver(Identifier name, TableInfo info, String statement)
      throws NoSuchNamespaceException {
    Optional<SparkTable> old = load(name, TableHandle::snapshot);
    if (old.isPresent() && isOurs(info)) {
      return old.get().stageReplacement(info, statement);
    } else if (old.isEmpty() && !isOurs(info)) {
      // Spark also drops the old table first when a catalog cannot stage a replacement.
      dropTable(name);
    }
    try {
      if (tableExists(name)) {
        throw new TableAlreadyExistsException(name);
      }
      return stageCreate(name, info, statement);
    } catch (TableAlreadyExistsException e) {
      throw CarbyneException.invalid(
          "%s cannot be replaced by a table of another format without risk to its rows. Create the"
              + " new table under another name, or drop this one first.",
          name);
    }
  }

  @Override
  public Table alterTable(Identifier name, TableChange... changes) throws NoSuchTableException {
    Optional<SparkTable> ours = load(name, TableHandle::snapshot);
    if (ours.isEmpty()) {
      return super.alterTable(name, changes);
    }
    ours.get().forAlteration().alter(DefinitionChanges.of(List.of(changes)));
    return loadTable(name);
  }

  @Override
  public boolean dropTable(Identifier name) {
    return dropOurs(name, drops()::drop) || super.dropTable(name);
  }

  @Override
  public boolean purgeTable(Identifier name) {
    return dropOurs(name, drops()::purge) || super.purgeTable(name);
  }

  @Override
  public TableDrops drops() {
    return tables.drops();
  }

  private boolean dropOurs(Identifier name, BiConsumer<Identifier, Entry> drop) {
    Optional<Entry> entry = tables.find(name);
    entry.ifPresent(found -> drop.accept(name, found));
    return entry.isPresent();
  }

  @Override
  public void renameTable(Identifier name, Identifier given)
      throws NoSuchTableException, TableAlreadyExistsException {
    Identifier newName =
        given.namespace().length == 0 ? Identifier.of(name.namespace(), given.name()) : given;
    if (tables.find(name).isEmpty()) {
      super.renameTable(name, given);
    } else if (!namespaceExists(newName.namespace())) {
      throw CarbyneException.invalid(
          "The database of %s does not exist. Create it first.", newName);
    } else if (tableExists(newName)) {
      throw new TableAlreadyExistsException(newName);
    } else {
      tables.rename(name, newName);
    }
  }

  @Override
  public String[][] listNamespaces() throws NoSuchNamespaceException {
    registry.refresh();
    return super.listNamespaces();
  }

  @Override
  public boolean namespaceExists(String[] namespace) {
    if (!super.namespaceExists(namespace)) {
      registry.refresh();
    }
    return super.namespaceExists(namespace);
  }

  @Override
  public void createNamespace(String[] namespace, Map<String, String> metadata)
      throws NamespaceAlreadyExistsException {
    super.createNamespace(namespace, metadata);
    registry.databaseCreated(namespace[0]);
  }

  @Override
  public boolean dropNamespace(String[] namespace, boolean cascade)
      throws NoSuchNamespaceException, NonEmptyNamespaceException {
    Identifier[] names = listTables(namespace);
    if (namespace[0].equalsIgnoreCase(Warehouse.DEFAULT_DATABASE)) {
      return super.dropNamespace(namespace, cascade);
    }
    if (!cascade && names.length > 0) {
      return super.dropNamespace(namespace, cascade);
    }
    String location = loadNamespaceMetadata(namespace).get(SupportsNamespaces.PROP_LOCATION);
    if (location != null) {
      Set<String> owned = new HashSet<>();
      for (Identifier name : names) {
        Optional<Entry> entry = tables.find(name);
        if (entry.filter(Entry::external).isEmpty()) {
          owned.add(entry.map(Warehouse::folderName).orElse(name.name()));
        }
      }
      drops().list(namespace[0]).forEach(table -> owned.add(table.file()));
      DatabaseGuard.check(namespace[0], location, owned, cascade);
    }
    // The database's folder goes, so nothing can be kept in it.
    Arrays.stream(names).forEach(name -> dropOurs(name, drops()::purge));
    drops().purgeAll(namespace[0]);
    boolean dropped = super.dropNamespace(namespace, cascade);
    registry.databaseDropped(namespace[0]);
    return dropped;
  }
}
