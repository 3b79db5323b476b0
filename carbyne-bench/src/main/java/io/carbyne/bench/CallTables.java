package io.carbyne.bench;

import io.carbyne.cli.race.Folder;
import io.carbyne.cli.race.RaceSpark;
import io.carbyne.core.catalog.Tables;
import io.carbyne.core.connect.task.Tasks;
import io.carbyne.core.maintain.Cleaner;
import io.carbyne.core.meta.CleanOptions;
import io.carbyne.format.storage.LocalStorage;
import java.time.Duration;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicIntegerArray;

/**
 * Indexed tables of calls that are loaded, merged and cleaned while others look numbers up. Every
 * load has each number once, so a look-up knows how many rows it must find.
 */
final class CallTables {
  private static final int NUMBERS = 20_000;

  /** Longer than any look-up takes. */
  private static final Duration RETAINED = Duration.ofMinutes(1);

  /** Old calls are deleted once in so many loads, as a nightly job would. */
  private static final int LOADS_A_DELETE = 12;

  private final RaceSpark spark;
  private final int keptLoads;
  private final AtomicIntegerArray loadsBegun;
  private final AtomicIntegerArray loadsEnded;

  /**
   * Clean-up calls the core directly, as another process would, because SQL cannot retain versions
   * for less than an hour.
   */
  private final Tables cleaned = new Tables();

  CallTables(RaceSpark spark, int count, int keptLoads) {
    this.spark = spark;
    this.keptLoads = keptLoads;
    this.loadsBegun = new AtomicIntegerArray(count);
    this.loadsEnded = new AtomicIntegerArray(count);
    folder().delete();
    spark.execute("USE spark_catalog.default");
    spark.execute("CREATE DATABASE IF NOT EXISTS day");
    for (int table = 0; table < count; table++) {
      spark.execute(
          "CREATE TABLE day.t%s (ts timestamp, caller string, cell int, seconds int) USING carbyne TBLPROPERTIES ('SORT_COLUMNS'='ts', 'AUTO_LOAD_MERGE'='true')"
              .formatted(table));
      spark.execute("CREATE INDEX by_caller ON day.t%s (caller) AS 'lookup'".formatted(table));
    }
  }

  Folder folder() {
    return new Folder(spark.warehouse().resolve("day.db"));
  }

  void loadAndClean(int table) {
    int load = loadsBegun.incrementAndGet(table);
    spark.execute(
        "INSERT INTO day.t%1$s SELECT timestamp_seconds(%2$s * %3$sL + id), concat('0755', pmod(id * 7919 + %2$s, %3$s)), pmod(hash(id, %2$s), 5000), pmod(hash(%2$s, id), 900) FROM range(0, %3$s, 1, 1)"
            .formatted(table, load, NUMBERS));
    if (deletedBy(load) > deletedBy(load - 1)) {
      spark.execute(
          "DELETE FROM day.t%s WHERE ts < timestamp_seconds(%s * %sL)"
              .formatted(table, deletedBy(load) + 1, NUMBERS));
    }
    loadsEnded.incrementAndGet(table);
    Cleaner.clean(
        cleaned.at(LocalStorage.at(folder().path().resolve("t" + table))),
        Tasks.IN_THREAD,
        new CleanOptions(false, false, Optional.of(RETAINED)));
  }

  /** How many of a table's first loads are gone when a load has ended. */
  private int deletedBy(int load) {
    return Math.max(0, load - keptLoads) / LOADS_A_DELETE * LOADS_A_DELETE;
  }

  void lookUp(SplittableRandom random) {
    int table = random.nextInt(loadsEnded.length());
    String sql =
        "SELECT * FROM day.t%s WHERE caller = '0755%s'".formatted(table, random.nextInt(NUMBERS));
    int ended = loadsEnded.get(table);
    int found = spark.query(sql).size();
    int begun = loadsBegun.get(table);
    if (found < ended - deletedBy(begun) || found > begun - deletedBy(ended)) {
      throw new IllegalStateException(
          "%s gave %s rows after %s loads".formatted(sql, found, ended));
    }
  }
}
