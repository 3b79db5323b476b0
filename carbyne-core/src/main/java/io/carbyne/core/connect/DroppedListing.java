package io.carbyne.core.connect;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.carbyne.core.catalog.TableDrop;
import io.carbyne.core.connect.DroppedNames.Aside;
import io.carbyne.core.connect.Warehouse.Entry;
import io.carbyne.core.meta.CleanOptions;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.core.meta.TableProperties;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.storage.Storage;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Finds the dropped tables in one database's folder, and changes nothing. */
final class DroppedListing {
  private static final System.Logger LOG = System.getLogger(DroppedListing.class.getName());

  /** For an external or a damaged table, whose own property is not read. */
  private static final Duration DEFAULT_RETENTION = CleanOptions.retentionOf(TableProperties.NONE);

  private final Storage database;
  private final Function<String, Storage> storages;

  DroppedListing(Storage database, Function<String, Storage> storages) {
    this.database = database;
    this.storages = storages;
  }

  /**
   * All of them, by name and then newest first. One that cannot be read is left out with a warning.
   */
  List<DroppedTable> list() {
    List<String> files =
        database.list("").stream()
            .filter(
                file ->
                    DroppedNames.isFileOf(DroppedNames.tableOf(file), file)
                        && Warehouse.isName(DroppedNames.tableOf(file)))
            .toList();
    return sorted(database.mapInParallel(files, this::inspectOrWarn));
  }

  /** Those of one name, newest first. */
  List<DroppedTable> named(String table) {
    List<String> files =
        database.list("").stream().filter(file -> DroppedNames.isFileOf(table, file)).toList();
    return sorted(database.mapInParallel(files, file -> inspect(table, file)));
  }

  private static List<DroppedTable> sorted(List<Optional<DroppedTable>> tables) {
    return tables.stream()
        .flatMap(Optional::stream)
        .sorted(
            Comparator.comparing(DroppedTable::name)
                .thenComparing(DroppedTable::droppedAt, Comparator.reverseOrder()))
        .toList();
  }

  private Optional<DroppedTable> inspectOrWarn(String file) {
    try {
      return inspect(DroppedNames.tableOf(file), file);
    } catch (CarbyneException e) {
      LOG.log(System.Logger.Level.WARNING, "Passing over {0}: {1}", file, e.getMessage());
      return Optional.empty();
    }
  }

  Optional<DroppedTable> inspect(String table, String file) {
    Optional<Aside> aside = DroppedNames.parse(table, file);
    if (aside.isPresent()) {
      return Optional.of(inspectSetAside(table, file, aside.get()));
    }
    Entry entry = new Entry(database.child(file), false);
    TableDrop drop = new TableDrop(entry.storage());
    if (!drop.isMarked()) {
      return Optional.empty();
    } else if (drop.isHalfPurged()) {
      Instant began = drop.purgeBegan();
      return Optional.of(
          new DroppedTable(
              table,
              "%08x".formatted(file.hashCode()),
              file,
              entry,
              began,
              Optional.of(began.plus(TableDrop.PURGE_TIMEOUT)),
              Optional.empty()));
    }
    return drop.droppedVersion().map(version -> describe(table, file, version));
  }

  private DroppedTable inspectSetAside(String table, String file, Aside aside) {
    Instant time = aside.time();
    Optional<Instant> end = Optional.of(time.plus(DEFAULT_RETENTION));
    if (aside.external()) {
      Entry entry = new Entry(storages.apply(new String(database.read(file), UTF_8)), true);
      return new DroppedTable(table, aside.id(), file, entry, time, end, Optional.empty());
    }
    Entry entry = new Entry(database.child(file), false);
    TableDrop drop = new TableDrop(entry.storage());
    Optional<Snapshot> newest = drop.newestVersion();
    if (newest.flatMap(Snapshot::droppedAt).isPresent()) {
      return describe(table, file, newest.get());
    }
    // If its log says that it is live, somebody has repaired or undropped it here, and wants it.
    return new DroppedTable(
        table,
        aside.id(),
        file,
        entry,
        time,
        newest.isPresent() ? Optional.empty() : end,
        Optional.empty());
  }

  private DroppedTable describe(String table, String file, Snapshot version) {
    return new DroppedTable(
        table,
        DroppedNames.idOf(version),
        file,
        new Entry(database.child(file), false),
        version.droppedAt().orElseThrow(),
        Optional.of(TableDrop.keptUntil(version)),
        Optional.of(version));
  }

  /** Whether its folder still holds what was listed. */
  boolean isUnchanged(DroppedTable table) {
    return inspect(table.name(), table.file())
        .filter(now -> now.id().equals(table.id()))
        .isPresent();
  }
}
