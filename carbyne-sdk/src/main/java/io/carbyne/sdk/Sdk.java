package io.carbyne.sdk;

import static io.carbyne.sdk.Failures.translating;

import io.carbyne.api.Carbyne;
import io.carbyne.api.CarbyneTable;
import io.carbyne.api.Column;
import io.carbyne.api.Internal;
import io.carbyne.api.MaintenanceReport;
import io.carbyne.api.RowWriter;
import io.carbyne.api.Scan;
import io.carbyne.api.TableSpec;
import io.carbyne.core.connect.Catalog;
import io.carbyne.core.connect.DroppedTables;
import io.carbyne.core.connect.TableHandle;
import io.carbyne.core.connect.WarehouseMaintenance;
import io.carbyne.core.meta.Names;
import io.carbyne.core.meta.TableDefinition;
import io.carbyne.core.meta.Transform;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Finds tables and files by their locations. */
public final class Sdk implements Carbyne {
  private final SortMemory memory = new SortMemory();
  private final Catalog catalog = new Catalog(memory.tasks());
  private final Locations locations;

  /** The service provider that {@link Carbyne#create} loads. */
  public static final class Provider implements Internal.Provider {
    @Override
    public Carbyne create(Map<String, String> storageSettings) {
      return new Sdk(storageSettings);
    }
  }

  private Sdk(Map<String, String> storageSettings) {
    this.locations = translating(() -> Locations.checked(storageSettings));
  }

  @Override
  public CarbyneTable createTable(String location, TableSpec spec) {
    return translating(
        () -> {
          TableDefinition definition = TableDefinition.of(ColumnTypes.toSchema(spec.columns()));
          for (Internal.Level level : Internal.partitioningOf(spec)) {
            Transform transform =
                level.unit() == null
                    ? Transform.IDENTITY
                    : Names.parse("partition transform", level.unit().name(), Transform.class);
            definition = definition.partitionedBy(level.column(), transform);
          }
          TableHandle table = catalog.table(locations.folder(location));
          definition = definition.withProperties(spec.properties());
          if (table.exists() && !DroppedTables.isLive(table.storage())) {
            TablePlace.of(locations, location).vacate();
          }
          table.create(definition);
          return new OpenTable(table, memory);
        });
  }

  @Override
  public CarbyneTable openTable(String location) {
    return translating(() -> new OpenTable(catalog.table(locations.folder(location)), memory));
  }

  @Override
  public void dropTable(String location) {
    Failures.run(() -> TablePlace.of(locations, location).drop());
  }

  @Override
  public CarbyneTable undropTable(String location) {
    return translating(
        () -> new OpenTable(catalog.table(TablePlace.of(locations, location).undrop()), memory));
  }

  @Override
  public void purgeTable(String location) {
    Failures.run(() -> TablePlace.of(locations, location).purge());
  }

  @Override
  public RowWriter writeFile(String location, List<Column> columns) {
    // Building a table definition rejects the columns that no table could have.
    return translating(
        () ->
            locations
                .file(location)
                .create(TableDefinition.of(ColumnTypes.toSchema(columns)).schema()));
  }

  @Override
  public Scan scanFile(String location) {
    return translating(() -> Query.of(locations.file(location).open()));
  }

  @Override
  public List<MaintenanceReport> maintain(String location) {
    List<MaintenanceReport> reports = new ArrayList<>();
    Failures.run(
        () ->
            new WarehouseMaintenance(catalog, locations.folder(location), locations::folder)
                .run(report -> reports.add(TableReport.of(report))));
    return List.copyOf(reports);
  }
}
