package io.carbyne.core.connect;

import io.carbyne.core.meta.Snapshot;
import java.time.Instant;
import java.util.Optional;

/**
 * A table that has been dropped, and not yet deleted.
 *
 * @param id tells it from other dropped tables of the same name
 * @param file its folder in the database's folder, or the record of an external table's location
 * @param keptUntil from when clean-up deletes it, if ever
 * @param version the version that dropped it, unless the table is external or its log is unreadable
 */
public record DroppedTable(
    String name,
    String id,
    String file,
    Warehouse.Entry entry,
    Instant droppedAt,
    Optional<Instant> keptUntil,
    Optional<Snapshot> version) {

  boolean hasExpired() {
    return keptUntil.filter(end -> !end.isAfter(Instant.now())).isPresent();
  }
}
