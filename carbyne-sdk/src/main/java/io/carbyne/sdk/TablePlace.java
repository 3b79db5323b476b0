package io.carbyne.sdk;

import io.carbyne.core.connect.DroppedTable;
import io.carbyne.core.connect.DroppedTables;
import io.carbyne.core.connect.Warehouse;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import io.carbyne.format.storage.LocalStorage;
import io.carbyne.format.storage.Storage;
import java.util.List;

/** A table's folder, seen from the folder above it, where its dropped tables are kept. */
record TablePlace(Storage parent, String name, DroppedTables dropped) {
  static TablePlace of(Locations locations, String location) {
    Storage folder = locations.folder(location);
    // A local path needs its scheme if the default file system is another.
    String path = (folder instanceof LocalStorage ? "file:" : "") + folder.location();
    int start = path.lastIndexOf('/') + 1;
    if (start == path.length()) {
      throw CarbyneException.invalid(
          "%s is a storage's root, so its table cannot be dropped. Delete its files.", location);
    }
    Storage parent = locations.folder(path.substring(0, start));
    return new TablePlace(
        parent, path.substring(start), new DroppedTables(parent, locations::folder));
  }

  private Storage folder() {
    return parent.child(name);
  }

  /**
   * Leaves out what only a catalog counts under this name: external tables, and those of the
   * folders {@code <name>.<id>}.
   */
  private List<DroppedTable> droppedHere() {
    return dropped.named(name).stream()
        .filter(table -> !table.entry().external())
        .filter(table -> table.file().equals(name) || table.file().startsWith(name + ".dropped-"))
        .toList();
  }

  /** Frees the folder for a new table, if a dropped table is in it. */
  void vacate() {
    if (!dropped.vacate(name)) {
      throw new CarbyneException(
          ErrorCode.ALREADY_EXISTS,
          "%s holds a dropped table, which cannot be moved aside. Purge it, or choose another folder."
              .formatted(folder().location()));
    }
  }

  void drop() {
    if (!DroppedTables.isLive(folder())) {
      throw notFound("Carbyne table");
    }
    dropped.drop(name, new Warehouse.Entry(folder(), false), () -> {});
    dropped.purgeExpired(droppedHere());
  }

  Storage undrop() {
    if (DroppedTables.isLive(folder())) {
      throw new CarbyneException(
          ErrorCode.ALREADY_EXISTS,
          "There is a table at %s. Move or purge it first.".formatted(folder().location()));
    }
    DroppedTable newest =
        droppedHere().stream().findFirst().orElseThrow(() -> notFound("dropped table"));
    if (!dropped.makeWayFor(newest)) {
      throw new CarbyneException(
          ErrorCode.ALREADY_EXISTS,
          "The dropped table in %s cannot move to %s. Move any files there away, or use UNDROP TABLE in SQL."
              .formatted(newest.entry().storage().location(), folder().location()));
    }
    dropped.undrop(newest, entry -> {});
    return folder();
  }

  void purge() {
    if (DroppedTables.isLive(folder())) {
      DroppedTables.purgeLive(folder());
      return;
    }
    List<DroppedTable> tables = droppedHere();
    if (tables.isEmpty()) {
      throw notFound("Carbyne table");
    }
    tables.forEach(dropped::purge);
  }

  private CarbyneException notFound(String what) {
    return new CarbyneException(
        ErrorCode.NOT_FOUND,
        "There is no %s at %s. Check the path.".formatted(what, folder().location()));
  }
}
