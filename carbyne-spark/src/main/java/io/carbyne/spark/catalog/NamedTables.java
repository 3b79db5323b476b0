package io.carbyne.spark.catalog;

import io.carbyne.core.connect.Catalog;
import io.carbyne.core.connect.NamedTable;
import io.carbyne.core.connect.PendingTable;
import io.carbyne.core.connect.TableHandle;
import io.carbyne.core.connect.Warehouse.Entry;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import io.carbyne.spark.carbondata.SessionSettings;
import io.carbyne.spark.read.ScanSource;
import io.carbyne.spark.table.ChosenSegments;
import io.carbyne.spark.table.Definitions;
import io.carbyne.spark.table.Locations;
import io.carbyne.spark.table.SessionTables;
import io.carbyne.spark.table.SparkTable;
import io.carbyne.spark.table.Staged;
import java.util.Optional;
import java.util.function.Function;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.catalog.TableCatalog;
import org.apache.spark.sql.connector.catalog.TableInfo;

/** Creates, opens and renames Carbyne's tables by name. */
public final class NamedTables {
  private final String catalog;
  private final Registry registry;
  private final TableDrops drops;
  private final Catalog tables = SessionTables.create();

  public NamedTables(String catalog, Registry registry) {
    this.catalog = catalog;
    this.registry = registry;
    this.drops = new TableDrops(registry);
  }

  public TableDrops drops() {
    return drops;
  }

  /**
   * Returns the table's entry, if it is a Carbyne table. {@code carbyne.`/a/path`} names a table by
   * its path.
   */
  public Optional<Entry> find(Identifier name) {
    if (isPath(name)) {
      return Optional.of(new Entry(Locations.resolve(name.name()), true));
    }
    return name.namespace().length == 1
        ? registry.find(database(name), name.name())
        : Optional.empty();
  }

  /** The newest version of the table, if it is Carbyne's. */
  public Optional<SparkTable> loadLatest(Identifier name) {
    return open(name).map(found -> wrap(name, found).justLoaded());
  }

  private Optional<NamedTable> open(Identifier name) {
    try {
      return name.namespace().length == 1 && !isPath(name)
          ? registry.open(tables, database(name), name.name())
          : find(name).map(entry -> NamedTable.open(tables, entry));
    } catch (CarbyneException e) {
      throw new UnreadableTableException(e);
    }
  }

  static boolean isPath(Identifier name) {
    return name.namespace().length == 1
        && SparkTable.isFormat(database(name))
        && name.name().contains("/");
  }

  /** Loads a table at the snapshot that {@code version} chooses. */
  public SparkTable load(Identifier name, Entry entry, Function<TableHandle, Snapshot> version) {
    TableHandle table = tables.table(entry.storage());
    return wrap(name, new NamedTable(entry, table, version.apply(table)));
  }

  private SparkTable wrap(Identifier name, NamedTable found) {
    SessionSettings.check(SparkSession.active());
    return new SparkTable(
        new ScanSource(
            catalog + "." + name,
            found.handle(),
            found.snapshot(),
            ChosenSegments.of(
                catalog, name, other -> find(Identifier.of(name.namespace(), other)).isPresent())),
        found.entry().external());
  }

  /** Creates an empty table, or registers the table that already exists at the given location. */
  public SparkTable create(Identifier name, TableInfo info) {
    Entry entry = placeOf(name, info);
    TableHandle table = tables.table(entry.storage());
    boolean exists = table.exists();
    if (!exists) {
      Definitions.checkPlace(entry.storage());
    }
    if (entry.external() && (exists || info.columns().length == 0)) {
      Definitions.checkDescribes(info, table);
      registry.add(database(name), name.name(), entry);
    } else {
      table.create(Definitions.of(info, 1));
      register(name, entry, table);
    }
    return loadNew(name, entry);
  }

  /** Stages a new table. Committing it adds the first rows, and only then registers the name. */
  public Staged stage(Identifier name, TableInfo info, String statement) {
    Entry entry = placeOf(name, info);
    TableHandle table = tables.table(entry.storage());
    if (entry.external() && table.exists()) {
      throw new CarbyneException(
          ErrorCode.ALREADY_EXISTS,
          "There is already a table at %s. Name it with a plain CREATE TABLE, and then INSERT."
              .formatted(entry.storage().location()));
    }
    Definitions.checkPlace(entry.storage());
    PendingTable creation = table.recordedAs(statement).beginCreation(Definitions.of(info, 1));
    return new Staged(
        SparkTable.toCreate(catalog + "." + name, creation, entry.external()),
        () -> {
          creation.finish();
          register(name, entry, table);
          loadNew(name, entry);
        },
        creation::abort);
  }

  private Entry placeOf(Identifier name, TableInfo info) {
    String location =
        info.properties().getOrDefault(TableCatalog.PROP_LOCATION, info.properties().get("path"));
    if (location == null && info.properties().containsKey(TableCatalog.PROP_EXTERNAL)) {
      throw CarbyneException.invalid("The external table %s needs a LOCATION.", name);
    }
    return location != null
        ? new Entry(Locations.resolve(location), true)
        : new Entry(drops.placeFor(name), false);
  }

  /** Registers the name of a newly created table, and undoes the creation if that fails. */
  private void register(Identifier name, Entry entry, TableHandle table) {
    try {
      registry.tableCreated(entry);
      registry.add(database(name), name.name(), entry);
    } catch (Exception e) {
      table.dropIfUnused();
      throw e;
    }
  }

  private SparkTable loadNew(Identifier name, Entry entry) {
    SparkTable table = load(name, entry, TableHandle::snapshot);
    registry.columnsSeen(database(name), name.name(), table.definition().schema());
    return table;
  }

  public void rename(Identifier name, Identifier newName) {
    registry.rename(requireNamed(name), name.name(), database(newName), newName.name());
  }

  static String requireNamed(Identifier name) {
    if (isPath(name)) {
      throw CarbyneException.invalid(
          "%s is a path, which cannot be dropped or renamed. Delete or move the folder.",
          name.name());
    }
    return database(name);
  }

  private static String database(Identifier name) {
    return name.namespace()[0];
  }
}
