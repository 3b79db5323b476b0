package io.carbyne.core.inspect;

import io.carbyne.core.meta.Commit;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.core.scan.TableReader;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.type.Schema;
import io.carbyne.format.vector.BatchReader;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.LongStream;

/**
 * A row for each commit that clean-up has kept, newest first. Unit 0 is the snapshot's own commit,
 * and unit 1 the one before it.
 */
public final class HistoryListing implements Listing {

  private static final String VERSION = "version";
  private static final String TIME = "committed_at";

  private static final ListingColumns<Commit> COLUMNS =
      new ListingColumns<Commit>()
          .number(VERSION, Commit::version)
          .time(TIME, Commit::time)
          .text("operation", Commit::statement)
          .textsByName("details", Commit::figures);

  @Override
  public Schema schema() {
    return COLUMNS.schema();
  }

  @Override
  public Units units(Snapshot snapshot) {
    return new Units(0, snapshot.version() - snapshot.horizon() + 1);
  }

  @Override
  public Units within(Inventory table, Units units, String column, long low, long high) {
    long newest = table.snapshot().version();
    if (column.equals(TIME)) {
      // Times never fall from one commit to the next, so a binary search finds each bound.
      return within(
          table,
          units,
          VERSION,
          low == Long.MIN_VALUE ? 0 : lastUntil(table, low - 1),
          high == Long.MAX_VALUE ? newest : lastUntil(table, high));
    }
    return column.equals(VERSION)
        ? new Units(
            Math.max(units.from(), newest - Math.max(-1, Math.min(high, newest))),
            Math.min(units.to(), newest - Math.max(0, low) + 1))
        : units;
  }

  @Override
  public Units highest(Units units, String column, long count) {
    return column.equals(VERSION)
        ? new Units(units.from(), units.from() + Math.min(count, units.size()))
        : units;
  }

  private static long lastUntil(Inventory table, long micros) {
    return table
        .reader()
        .log()
        .history()
        .lastUntil(Instant.EPOCH.plus(micros, ChronoUnit.MICROS), table.snapshot());
  }

  @Override
  public BatchReader read(Inventory table, Units units) {
    long newest = table.snapshot().version();
    long oldest = table.reader().log().history().oldest();
    Iterator<Long> versions =
        LongStream.range(units.from(), Math.min(units.to(), newest - oldest + 1))
            .map(unit -> newest - unit)
            .iterator();
    return COLUMNS.read(
        new GroupedReads<>(versions, group -> commits(table.reader(), group)), Function.identity());
  }

  /** Leaves out the commits that a clean-up has expired since the listing began. */
  private static List<Commit> commits(TableReader table, List<Long> versions) {
    try {
      return table.storage().mapInParallel(versions, table.log().history()::commit);
    } catch (CarbyneException e) {
      long oldest = table.log().history().oldest();
      List<Long> kept = versions.stream().filter(version -> version >= oldest).toList();
      if (kept.size() == versions.size()) {
        throw e;
      }
      return commits(table, kept);
    }
  }
}
