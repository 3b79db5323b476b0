package io.carbyne.bench;

import io.carbyne.cli.console.Console;
import io.carbyne.cli.race.Folder;
import io.carbyne.cli.race.RaceSpark;
import io.carbyne.cli.race.Scoreboard;
import io.carbyne.cli.race.Times;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;

/**
 * Times small deletes from a table of one data file, with each of some pre-aggregates and with
 * none.
 */
record SmallDeletes(Console console, RaceOptions options) {
  private static final long ROWS_AT_SCALE_ONE = 10_000_000;
  private static final String LINE = "%-34s%12s%14s";

  /** One statement deletes this share of the rows, scattered as a batch of upserts would be. */
  private static final int SCATTERED_ONE_IN = 200;

  private static final List<Map.Entry<String, String>> VIEWS =
      List.of(
          Map.entry("None", ""),
          Map.entry(
              "25 groups, decimal sum and max",
              "SELECT country, sum(price), max(price) FROM sales GROUP BY 1"),
          Map.entry("25 groups, double sum", "SELECT country, sum(weight) FROM sales GROUP BY 1"),
          Map.entry("10,000 groups, double sum", "SELECT shop, sum(weight) FROM sales GROUP BY 1"),
          Map.entry(
              "A group for 10 rows, decimal sum",
              "SELECT customer, sum(price) FROM sales GROUP BY 1"));

  void print() {
    long rows = (long) (ROWS_AT_SCALE_ONE * options.scale);
    Folder warehouse = new Folder(options.folderOfScale().resolve("small-deletes"));
    warehouse.delete();
    RaceSpark spark =
        new RaceSpark(RaceSpark.configure(warehouse.path(), options.settings).start(console));
    console.print(LINE.formatted("Pre-aggregate", "One row", "1 row in " + SCATTERED_ONE_IN));
    for (Map.Entry<String, String> view : VIEWS) {
      spark.execute(
          """
          CREATE TABLE sales USING carbyne AS
          SELECT id, concat('country ', pmod(hash(id, 1), 25)) AS country, pmod(hash(id, 2), 10000) AS shop,
            pmod(hash(id, 3), %s) AS customer, CAST(pmod(hash(id, 4), 1000000) / 100 AS decimal(10,2)) AS price,
            pmod(hash(id, 5), 100000) / 7 AS weight, pmod(hash(id, 6), %s) AS lot
          FROM range(0, %s, 1, 1)"""
              .formatted(Math.max(1, rows / 10), SCATTERED_ONE_IN, rows));
      if (!view.getValue().isEmpty()) {
        spark.execute("CREATE MATERIALIZED VIEW totals AS " + view.getValue());
      }
      double one =
          median(spark, round -> "id = " + rows * round / (options.warmUps + options.rounds));
      double scattered = median(spark, round -> "lot = " + round);
      console.print(
          LINE.formatted(view.getKey(), Scoreboard.millis(one), Scoreboard.millis(scattered)));
      spark.execute("DROP TABLE sales PURGE");
    }
    warehouse.delete();
  }

  private double median(RaceSpark spark, IntFunction<String> condition) {
    List<Double> seconds = new ArrayList<>();
    for (int round = 0; round < options.warmUps + options.rounds; round++) {
      long start = System.nanoTime();
      spark.execute("DELETE FROM sales WHERE " + condition.apply(round));
      seconds.add((System.nanoTime() - start) / 1e9);
    }
    return new Times(seconds.subList(options.warmUps, seconds.size())).median();
  }
}
