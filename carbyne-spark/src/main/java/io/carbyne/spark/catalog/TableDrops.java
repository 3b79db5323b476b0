package io.carbyne.spark.catalog;

import io.carbyne.core.connect.DroppedTable;
import io.carbyne.core.connect.DroppedTables;
import io.carbyne.core.connect.Warehouse;
import io.carbyne.core.connect.Warehouse.Entry;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.storage.Storage;
import io.carbyne.spark.table.Locations;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Drops, undrops and purges a catalog's tables by name. */
public final class TableDrops {
  private static final Logger LOG = LoggerFactory.getLogger(TableDrops.class);

  /** Looking for expired tables costs a request for each table of the database. */
  private static final Duration SWEEP_INTERVAL = Duration.ofHours(1);

  private final Registry registry;
  private final Map<String, Instant> lastSweeps = new ConcurrentHashMap<>();

  TableDrops(Registry registry) {
    this.registry = registry;
  }

  private Optional<DroppedTables> in(String database) {
    return registry.place(database).map(folder -> new DroppedTables(folder, Locations::open));
  }

  private DroppedTables requireIn(Identifier name) {
    return in(NamedTables.requireNamed(name))
        .orElseThrow(
            () ->
                CarbyneException.invalid(
                    "The database of %s is on a storage that keeps no dropped tables. Name an external table again with CREATE TABLE ... LOCATION.",
                    name));
  }

  /** The folder for a new managed table. */
  Storage placeFor(Identifier name) {
    String database = name.namespace()[0];
    sweepIfDue(database);
    return in(database)
        .map(dropped -> dropped.placeFor(Warehouse.fileName(name.name())))
        .orElseGet(() -> registry.defaultPlace(database, name.name()));
  }

  /** Drops a table, and keeps its data for its retention. */
  public void drop(Identifier name, Entry entry) {
    String database = NamedTables.requireNamed(name);
    Runnable forgetName = () -> registry.remove(database, name.name(), entry);
    if (entry.external() && in(database).isEmpty()) {
      forgetName.run();
      return;
    }
    requireIn(name).drop(Warehouse.fileName(name.name()), entry, forgetName);
    sweepIfDue(database);
  }

  /** Drops a table, and deletes a managed table's data. It works on a damaged table too. */
  public void purge(Identifier name, Entry entry) {
    String database = NamedTables.requireNamed(name);
    if (!entry.external()) {
      DroppedTables.purgeLive(entry.storage());
    }
    registry.remove(database, name.name(), entry);
  }

  /**
   * Brings back the newest dropped table of a name, or the one with an id. The name must be free.
   */
  public void undrop(Identifier name, Optional<String> id) {
    DroppedTables dropped = requireIn(name);
    dropped.undrop(
        dropped.require(Warehouse.fileName(name.name()), id),
        entry -> registry.add(name.namespace()[0], name.name(), entry));
  }

  /** Deletes all the dropped tables of a name, or the one with an id. */
  public void purgeDropped(Identifier name, Optional<String> id) {
    DroppedTables dropped = requireIn(name);
    DroppedTable chosen = dropped.require(Warehouse.fileName(name.name()), id);
    (id.isPresent() ? List.of(chosen) : dropped.named(chosen.name())).forEach(dropped::purge);
  }

  /** Deletes all the dropped tables of a database. */
  public void purgeAll(String database) {
    in(database).ifPresent(dropped -> dropped.list().forEach(dropped::purge));
  }

  public List<DroppedTable> list(String database) {
    return in(database).map(DroppedTables::list).orElse(List.of());
  }

  /** The dropped tables of a name, newest first. */
  public List<DroppedTable> named(Identifier name) {
    return in(name.namespace()[0])
        .map(dropped -> dropped.named(name.name().toLowerCase(Locale.ROOT)))
        .orElse(List.of());
  }

  private void sweepIfDue(String database) {
    Instant last = lastSweeps.get(database);
    if (last == null || last.plus(SWEEP_INTERVAL).isBefore(Instant.now())) {
      sweep(database);
    }
  }

  /**
   * Deletes the dropped tables whose retention has ended. A failure does not fail the caller's
   * statement.
   */
  public void sweep(String database) {
    lastSweeps.put(database, Instant.now());
    try {
      in(database).ifPresent(DroppedTables::purgeExpired);
    } catch (CarbyneException e) {
      LOG.warn("The dropped tables of {} were not cleaned: {}", database, e.getMessage());
    }
  }
}
