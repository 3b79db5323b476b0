package io.carbyne.core.inspect;

import io.carbyne.core.meta.Snapshot;
import io.carbyne.format.type.Schema;
import io.carbyne.format.vector.BatchReader;
import java.io.Serializable;

/**
 * The columns and rows of one metadata table. The rows come from numbered units, such as segments
 * or commits, so that tasks can share a long listing.
 */
public interface Listing {
  /** The units from one number up to, but not including, another. */
  record Units(long from, long to) implements Serializable {
    public Units {
      to = Math.max(from, to);
    }

    public long size() {
      return to - from;
    }
  }

  Schema schema();

  /** A listing that is not worth sharing has a single unit. */
  default Units units(Snapshot snapshot) {
    return new Units(0, 1);
  }

  /**
   * Leaves out units that have no row whose integer or timestamp column lies within two inclusive
   * bounds.
   */
  default Units within(Inventory table, Units units, String column, long low, long high) {
    return units;
  }

  /** Leaves out units that are not needed for so many rows with the highest values in a column. */
  default Units highest(Units units, String column, long count) {
    return units;
  }

  BatchReader read(Inventory table, Units units);
}
