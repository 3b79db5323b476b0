package io.carbyne.core.connect;

import io.carbyne.core.inspect.FileListing;
import io.carbyne.core.inspect.HistoryListing;
import io.carbyne.core.inspect.IndexListing;
import io.carbyne.core.inspect.Listing;
import io.carbyne.core.inspect.PartitionListing;
import io.carbyne.core.inspect.SegmentListing;
import io.carbyne.core.inspect.TagListing;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.format.type.Schema;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The tables that describe a table. Every engine serves the same columns and rows, through a {@link
 * MetadataScan}.
 */
public enum MetadataTable {
  FILES,
  PARTITIONS,
  SEGMENTS,
  INDEXES,
  HISTORY,
  TAGS;

  /** The one that has this name, in any letter case. */
  public static Optional<MetadataTable> named(String name) {
    return Stream.of(values()).filter(table -> table.name().equalsIgnoreCase(name)).findAny();
  }

  public Schema schema() {
    return listing().schema();
  }

  /** All the rows that describe one version of a table. */
  public MetadataScan scan(TableHandle table, Snapshot snapshot) {
    return new MetadataScan(this, table, snapshot, listing().units(snapshot));
  }

  Listing listing() {
    return switch (this) {
      case FILES -> new FileListing();
      case PARTITIONS -> new PartitionListing();
      case SEGMENTS -> new SegmentListing();
      case INDEXES -> new IndexListing();
      case HISTORY -> new HistoryListing();
      case TAGS -> new TagListing();
    };
  }
}
