package io.carbyne.core.connect;

import io.carbyne.core.inspect.Listing;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import io.carbyne.format.storage.Storage;
import io.carbyne.format.vector.BatchReader;
import java.io.Serializable;

/**
 * One task's share of a {@link MetadataScan}. It holds no rows, so its size does not grow with the
 * table.
 */
public final class MetadataSplit implements Serializable {
  private static final long serialVersionUID = 1;

  private final MetadataTable kind;
  private final Storage storage;
  private final long version;
  private final String commitId;
  private final Listing.Units units;

  MetadataSplit(MetadataTable kind, Storage storage, Snapshot snapshot, Listing.Units units) {
    this.kind = kind;
    this.storage = storage;
    this.version = snapshot.version();
    this.commitId = snapshot.commitId();
    this.units = units;
  }

  /** Opens the table again, at the version that the scan was planned for. */
  public BatchReader open() {
    TableHandle table = new Catalog().table(storage);
    Snapshot snapshot = table.snapshotAt(version);
    if (!snapshot.commitId().equals(commitId)) {
      throw new CarbyneException(
          ErrorCode.NOT_FOUND,
          "The table at %s was dropped and created anew during the query. Run the query again."
              .formatted(storage.location()));
    }
    return new MetadataScan(kind, table, snapshot, units).read();
  }
}
