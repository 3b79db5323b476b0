package io.carbyne.cli.demo;

import io.carbyne.cli.console.Console;
import io.carbyne.cli.race.RaceSpark;
import io.carbyne.cli.race.Scoreboard;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.Stream;

/** Streams sales from a folder into a table, and queries the table while they arrive. */
record LiveRows(Console console, RaceSpark spark, Path folder) {
  private static final int ROUNDS = 4;
  private static final int ROWS_EACH = 5000;
  private static final Duration TIMEOUT = Duration.ofMinutes(2);

  void show() throws IOException, InterruptedException {
    Files.createDirectories(folder);
    spark.session().conf().set("demo.arrivals", folder.toString());
    spark.execute(
        "CREATE TABLE arrivals (shop int, amount int) TBLPROPERTIES ('streaming'='source', 'format'='csv', 'header'='false', 'path'='{{conf:demo.arrivals}}')");
    spark.execute("CREATE TABLE sales (shop int, amount int) STORED AS carbondata");
    spark.execute(
        "CREATE STREAM tills ON TABLE sales STMPROPERTIES ('interval'='200 milliseconds') AS SELECT * FROM arrivals");
    console.print("\nA stream now feeds a table, while the same query is asked again and again.");
    Random random = new Random(1);
    for (int round = 1; round <= ROUNDS; round++) {
      // The file is written under a hidden name, which the stream ignores, so the stream never sees
      // it half written.
      Path draft =
          Files.write(
              folder.resolve(".draft"),
              Stream.generate(() -> random.nextInt(50) + "," + random.nextInt(100))
                  .limit(ROWS_EACH)
                  .toList());
      Files.move(draft, folder.resolve(round + ".csv"));
      awaitRows((long) round * ROWS_EACH);
    }
    spark.execute("DROP STREAM tills");
  }

  private void awaitRows(long count) throws InterruptedException {
    long start = System.nanoTime();
    while (System.nanoTime() - start < TIMEOUT.toNanos()) {
      List<Object> totals = spark.query("SELECT count(*), sum(amount) FROM sales").get(0);
      if (totals.get(0).equals(count)) {
        console.print(
            String.format(
                Locale.ROOT,
                "  %,d sales, worth %,d; the last came %s ago",
                count,
                (Long) totals.get(1),
                Scoreboard.millis((System.nanoTime() - start) / 1e9)));
        return;
      }
      Thread.sleep(100);
    }
    throw new IllegalStateException("The stream has stalled: " + spark.query("SHOW STREAMS"));
  }
}
