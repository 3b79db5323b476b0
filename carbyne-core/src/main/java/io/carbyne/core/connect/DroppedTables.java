package io.carbyne.core.connect;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.carbyne.core.catalog.TableDrop;
import io.carbyne.core.connect.Warehouse.Entry;
import io.carbyne.core.log.LogReader;
import io.carbyne.core.log.TableFolder;
import io.carbyne.core.meta.CleanOptions;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import io.carbyne.format.storage.Storage;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * The dropped tables in one database's folder. The caller keeps the names of the live tables.
 *
 * <p>A drop is a commit. Where a folder can be moved in one step, it is then set aside as {@code
 * <table>.dropped-<time>-<id>}, which frees the table's own folder. On S3 it stays, and the next
 * table of its name gets the folder {@code <table>.<id>}.
 */
public final class DroppedTables {
  private static final System.Logger LOG = System.getLogger(DroppedTables.class.getName());

  private static final Set<String> OWN_FILES =
      Set.of(TableFolder.DATA, "_log", "_streams", TableDrop.MARK);

  private final Storage database;
  private final DroppedListing listing;

  /** The function opens a {@link Storage#location}. */
  public DroppedTables(Storage database, Function<String, Storage> storages) {
    this.database = database;
    this.listing = new DroppedListing(database, storages);
  }

  /** All that can be read, by name and then newest first. */
  public List<DroppedTable> list() {
    return listing.list();
  }

  /** Those of one name, newest first. */
  public List<DroppedTable> named(String table) {
    return listing.named(table);
  }

  /**
   * Drops a table, and keeps its data for its retention.
   *
   * @param forgetName removes the table's name, and leaves its folder alone
   */
  public void drop(String table, Entry entry, Runnable forgetName) {
    if (entry.external()) {
      forgetName.run();
      recordExternal(table, entry);
      return;
    }
    Storage folder = entry.storage();
    TableDrop drop = new TableDrop(folder);
    if (!drop.exists()) {
      forgetName.run();
      return;
    } else if (drop.isHalfPurged()) {
      drop.purge();
      forgetName.run();
      return;
    }
    Snapshot dropped;
    try {
      dropped = drop.drop();
    } catch (CarbyneException e) {
      if (e.code() != ErrorCode.CORRUPT || !tryMove(folder, DroppedNames.newAsideName(table))) {
        throw cannotKeep(table, e);
      }
      forgetName.run();
      return;
    }
    forgetName.run();
    if (CleanOptions.retentionOf(dropped.definition().properties()).isZero()) {
      purge(table, folder, dropped);
    } else {
      setAside(table, folder, dropped);
    }
  }

  private static CarbyneException cannotKeep(String table, CarbyneException cause) {
    return cause.code() == ErrorCode.COMMIT_UNKNOWN
        ? cause
        : new CarbyneException(
            cause.code(),
            "%s cannot be dropped so that it can be brought back. %s To delete it for good, use DROP TABLE ... PURGE."
                .formatted(table, cause.getMessage()),
            cause);
  }

  private void recordExternal(String table, Entry entry) {
    try {
      database.createIfAbsent(
          DroppedNames.newExternalRecord(table), entry.storage().location().getBytes(UTF_8));
    } catch (CarbyneException e) {
      // Nothing is lost, since CREATE TABLE ... LOCATION names the table again.
      LOG.log(
          System.Logger.Level.WARNING,
          "UNDROP TABLE will not find {0}: {1}",
          table,
          e.getMessage());
    }
  }

  /**
   * The target's name follows from the drop's commit. A slower process that tries the same move
   * therefore fails, and does not move the next table of this name.
   */
  private boolean setAside(String table, Storage folder, Snapshot dropped) {
    return !TableDrop.isClaimedByPurge(dropped)
        && tryMove(folder, DroppedNames.asideName(table, dropped));
  }

  /** Moves a folder if it holds only a table, and its storage can do so in one step. */
  private boolean tryMove(Storage folder, String name) {
    try {
      if (!OWN_FILES.containsAll(folder.list(""))) {
        return false;
      }
      folder.moveTo(database.child(name));
      return true;
    } catch (CarbyneException e) {
      if (e.code() != ErrorCode.UNSUPPORTED) {
        LOG.log(
            System.Logger.Level.WARNING,
            "{0} stays where it is: {1}",
            folder.location(),
            e.getMessage());
      }
      return false;
    }
  }

  /** Moves a dropped table out of a name's own folder. Returns false if one is still there. */
  public boolean vacate(String table) {
    Optional<DroppedTable> there = listing.inspect(table, table);
    return there.isEmpty()
        || there
            .get()
            .version()
            .filter(version -> setAside(table, database.child(table), version))
            .isPresent()
        || listing.inspect(table, table).isEmpty();
  }

  /**
   * The folder for a new managed table: the one of its name, unless a dropped table must stay
   * there.
   */
  public Storage placeFor(String table) {
    return database.child(vacate(table) ? table : DroppedNames.newOtherFolder(table));
  }

  /** The newest dropped table of a name, or the one with an id. */
  public DroppedTable require(String table, Optional<String> id) {
    return named(table).stream()
        .filter(dropped -> id.isEmpty() || id.get().equalsIgnoreCase(dropped.id()))
        .findFirst()
        .orElseThrow(
            () ->
                new CarbyneException(
                    ErrorCode.NOT_FOUND,
                    "There is no dropped table %s%s in %s. It may have been purged, or its retention may have ended. SHOW DROPPED TABLES lists those that are kept."
                        .formatted(
                            table,
                            id.map(" with the id '%s'"::formatted).orElse(""),
                            database.location())));
  }

  /**
   * Brings a table back. Its name must be free.
   *
   * @param addName registers the name for a folder, which need not be the name's own
   */
  public void undrop(DroppedTable table, Consumer<Entry> addName) {
    if (table.entry().external()) {
      addName.accept(table.entry());
      database.delete(table.file());
      return;
    }
    // This says why, if the table is damaged or half purged.
    Snapshot newest =
        table
            .version()
            .orElseGet(() -> new LogReader(table.entry().storage()).latestEvenIfDropped());
    // A purge of a folder that is set aside finds nothing once the folder has moved.
    Storage folder = DroppedNames.isSetAside(table) ? moveBack(table) : table.entry().storage();
    TableDrop drop = new TableDrop(folder);
    if (newest.droppedAt().isPresent()) {
      drop.undrop(newest);
    }
    try {
      addName.accept(new Entry(folder, false));
    } catch (Exception e) {
      // A live table with no name could not be found again. Spark's errors may be checked ones.
      drop.drop();
      throw e;
    }
  }

  /** Makes way for a table to return to the folder of its name, and says whether it can. */
  public boolean makeWayFor(DroppedTable table) {
    if (!DroppedNames.isSetAside(table)) {
      return table.file().equals(table.name());
    }
    Storage own = database.child(table.name());
    // A writer that failed on the drop leaves empty folders.
    own.child(TableFolder.DATA).deleteIfEmpty();
    own.deleteIfEmpty();
    return vacate(table.name()) && own.list("").isEmpty();
  }

  private Storage moveBack(DroppedTable table) {
    Storage target =
        database.child(
            makeWayFor(table) ? table.name() : DroppedNames.newOtherFolder(table.name()));
    table.entry().storage().moveTo(target);
    return target;
  }

  /** Deletes a dropped table's data. Of an external table it deletes only the record. */
  public void purge(DroppedTable table) {
    if (table.entry().external()) {
      database.delete(table.file());
      return;
    }
    // A sweep lists first, and may get here minutes later, when the folder holds a live table.
    if (!DroppedNames.isSetAside(table) && !listing.isUnchanged(table)) {
      throw new CarbyneException(
          ErrorCode.COMMIT_CONFLICT,
          "Another process has just undropped or purged the table at %s. See SHOW DROPPED TABLES."
              .formatted(table.entry().storage().location()));
    }
    if (DroppedNames.isSetAside(table) || table.version().isEmpty()) {
      new TableDrop(table.entry().storage()).purge();
    } else {
      purge(table.name(), table.entry().storage(), table.version().get());
    }
  }

  /** It moves first where it can, or a new table could take its folder just before the deletes. */
  private void purge(String table, Storage folder, Snapshot dropped) {
    Storage doomed =
        setAside(table, folder, dropped)
            ? database.child(DroppedNames.asideName(table, dropped))
            : folder;
    new TableDrop(doomed).purgeDropped(dropped);
  }

  /**
   * Purges the tables whose retention has ended, and returns them. One failure does not stop the
   * rest.
   */
  public List<DroppedTable> purgeExpired() {
    return purgeExpired(list());
  }

  /** As {@link #purgeExpired()}, among these tables. */
  public List<DroppedTable> purgeExpired(List<DroppedTable> tables) {
    List<DroppedTable> purged = new ArrayList<>();
    for (DroppedTable table : tables) {
      try {
        if (table.hasExpired()) {
          purge(table);
          purged.add(table);
        }
      } catch (CarbyneException e) {
        LOG.log(
            System.Logger.Level.WARNING,
            "The dropped table {0} was not purged: {1}",
            table.file(),
            e.getMessage());
      }
    }
    return purged;
  }

  /** Deletes a live table at once, without reading it. */
  public static void purgeLive(Storage folder) {
    new TableDrop(folder).purge();
  }

  /** Whether a folder holds a table that has not been dropped. A damaged table counts. */
  public static boolean isLive(Storage folder) {
    return new TableDrop(folder).isLive();
  }
}
