package io.carbyne.core.testing;

import java.nio.file.Path;
import java.util.List;

/**
 * A table that Spark writes beside {@link SharedTable}. Its partitions are days that the Julian and
 * Gregorian calendars name differently, and {@code n} has a bitmap index.
 */
public final class OldDays {
  public static final String NAME = "old_days";

  /** As {@code n|day}. The first segment has the first day. */
  public static final List<String> ROWS = List.of("1|0001-01-01", "2|1582-10-10", "3|0001-01-01");

  private OldDays() {}

  public static Path folder() {
    return SharedTable.place().resolveSibling("shared-" + NAME);
  }
}
