package io.carbyne.core.meta;

import java.util.Map;

/** Who keeps a table compact, indexed and cleaned. */
public enum MaintenanceMode {
  /** Its writers do. */
  AUTO,
  /** Statements do, and so does the maintenance of its warehouse. */
  MANUAL,
  /** Only statements do. */
  OFF;

  /** The marks of batch writes with a {@code txnAppId} begin so. No stream's name has a space. */
  private static final String APPLICATION = "application ";

  /**
   * The table's property, or else {@code AUTO} for a table that has a key, is a stream's sink, or
   * has partitions that expire.
   */
  public static MaintenanceMode of(Snapshot snapshot) {
    TableProperties properties = snapshot.definition().properties();
    String own = MaintenanceSetting.MAINTENANCE.valueIn(properties, Map.of());
    if (!own.isEmpty()) {
      return Names.parse("value of MAINTENANCE", own, MaintenanceMode.class);
    }
    boolean needsCare =
        snapshot.definition().primaryKey().isPresent()
            || properties.values().containsKey(MaintenanceSetting.EXPIRE_AFTER.name())
            || snapshot.streams().values().stream()
                .anyMatch(mark -> !mark.name().startsWith(APPLICATION));
    return needsCare ? AUTO : MANUAL;
  }
}
