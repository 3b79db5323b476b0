package io.carbyne.core.connect;

import io.carbyne.core.inspect.Inventory;
import io.carbyne.core.inspect.Listing;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.format.vector.BatchReader;
import java.util.List;
import java.util.stream.LongStream;

/** Reads a {@link MetadataTable}, here or in an engine's tasks. It opens no data file. */
public final class MetadataScan {
  /**
   * Each task must first open the table, so fewer segments or commits than this are not worth one.
   */
  private static final int MIN_UNITS_PER_SPLIT = 256;

  private final MetadataTable kind;
  private final TableHandle table;
  private final Snapshot snapshot;
  private final Listing.Units units;

  MetadataScan(MetadataTable kind, TableHandle table, Snapshot snapshot, Listing.Units units) {
    this.kind = kind;
    this.table = table;
    this.snapshot = snapshot;
    this.units = units;
  }

  /**
   * Skips work by inclusive bounds on an integer column, or on a timestamp in microseconds. Rows
   * outside the bounds may be left, so the engine must still apply its condition.
   */
  public MetadataScan within(String column, long low, long high) {
    return new MetadataScan(
        kind, table, snapshot, kind.listing().within(inventory(), units, column, low, high));
  }

  /**
   * Skips work for a query that needs only the rows with the highest values in a column. More rows
   * may be left.
   */
  public MetadataScan highest(String column, long count) {
    return new MetadataScan(kind, table, snapshot, kind.listing().highest(units, column, count));
  }

  /** Reads in this thread, and only as far as batches are asked for. */
  public BatchReader read() {
    return units.size() == 0 ? BatchReader.of(() -> null) : kind.listing().read(inventory(), units);
  }

  private Inventory inventory() {
    return new Inventory(table.table().reader(), snapshot);
  }

  /** Cuts the scan for up to so many tasks. The splits are in the order of their rows. */
  public List<MetadataSplit> splits(int parallelism) {
    long size = Math.max(MIN_UNITS_PER_SPLIT, (units.size() + parallelism - 1) / parallelism);
    return LongStream.iterate(units.from(), from -> from < units.to(), from -> from + size)
        .mapToObj(
            from ->
                new MetadataSplit(
                    kind,
                    table.storage(),
                    snapshot,
                    new Listing.Units(from, Math.min(units.to(), from + size))))
        .toList();
  }
}
