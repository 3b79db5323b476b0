package io.carbyne.core.connect;

import io.carbyne.core.meta.MaintenanceResult;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import io.carbyne.format.storage.Storage;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Maintains every table of a warehouse, one after another, and purges the dropped tables whose
 * retention has ended. Any number of processes may do so at once.
 */
public final class WarehouseMaintenance {
  /**
   * What became of one table.
   *
   * @param name as in {@code sales.orders}, or the location of a table that has no name here
   * @param purged whether it was a dropped table, and has now been deleted
   */
  public record Report(String name, boolean purged, MaintenanceResult result) {}

  private final Catalog catalog;
  private final Storage root;
  private final Warehouse warehouse;

  /**
   * The root is a warehouse, or the folder of one table. The function opens a {@link
   * Storage#location}.
   */
  public WarehouseMaintenance(Catalog catalog, Storage root, Function<String, Storage> storages) {
    this.catalog = catalog;
    this.root = root;
    this.warehouse = new Warehouse(root, storages);
  }

  /**
   * Makes one round, and reports each table as it is done. A table that fails does not stop the
   * others.
   */
  public void run(Consumer<Report> reports) {
    TableHandle lone = catalog.table(root);
    if (lone.exists()) {
      reports.accept(new Report(root.location(), false, lone.maintenance().run()));
    } else if (root.list("").isEmpty()) {
      throw new CarbyneException(
          ErrorCode.NOT_FOUND,
          "There is nothing at %s. Give the folder of a warehouse or of a table."
              .formatted(root.location()));
    } else {
      warehouse.databases().forEach(database -> maintain(database, reports));
    }
  }

  private void maintain(String database, Consumer<Report> reports) {
    try {
      for (DroppedTable purged : warehouse.dropped(database).purgeExpired()) {
        reports.accept(new Report(database + "." + purged.name(), true, MaintenanceResult.NOTHING));
      }
      for (String table : warehouse.tables(database)) {
        maintain(database, table)
            .ifPresent(result -> reports.accept(new Report(database + "." + table, false, result)));
      }
    } catch (CarbyneException e) {
      reports.accept(new Report(database, false, MaintenanceResult.failed(e)));
    }
  }

  /** Empty if the table has been dropped or renamed since it was listed. */
  private Optional<MaintenanceResult> maintain(String database, String table) {
    try {
      Optional<Warehouse.Entry> entry = warehouse.find(database, table);
      return entry
          .map(found -> catalog.table(found.storage()).maintenance().run())
          .filter(
              result -> result.failures().isEmpty() || warehouse.find(database, table).isPresent());
    } catch (CarbyneException e) {
      return Optional.of(MaintenanceResult.failed(e));
    }
  }
}
