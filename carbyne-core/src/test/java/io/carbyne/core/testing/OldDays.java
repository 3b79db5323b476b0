package io.carbyne.core.testing;

import io.carbyne.core.txn.Table;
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

  /** Leaves a table in which {@code n = 2} can be found through the index alone. */
  public static void loseTheFirstDay(Path copy) {
    Table table = TestTables.open(copy);
    table
        .liveFiles(table.snapshot().liveSegments().get(0))
        .forEach(file -> table.storage().delete(file.path()));
  }
}
