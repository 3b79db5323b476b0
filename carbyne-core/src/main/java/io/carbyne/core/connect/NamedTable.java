package io.carbyne.core.connect;

import io.carbyne.core.meta.Snapshot;

/** The table that a name stands for, with the version that was the newest when it was looked up. */
public record NamedTable(Warehouse.Entry entry, TableHandle handle, Snapshot snapshot) {
  /** Reads the newest version of the table at an entry. */
  public static NamedTable open(Catalog catalog, Warehouse.Entry entry) {
    TableHandle handle = catalog.table(entry.storage());
    return new NamedTable(entry, handle, handle.snapshot());
  }
}
