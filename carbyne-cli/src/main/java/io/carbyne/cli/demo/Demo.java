package io.carbyne.cli.demo;

import io.carbyne.cli.console.ByteSize;
import io.carbyne.cli.console.Console;
import io.carbyne.cli.race.CarbyneContender;
import io.carbyne.cli.race.Contender;
import io.carbyne.cli.race.Dataset;
import io.carbyne.cli.race.LoadWorkload;
import io.carbyne.cli.race.ParquetContender;
import io.carbyne.cli.race.QueryWorkload;
import io.carbyne.cli.race.Race;
import io.carbyne.cli.race.RaceSpark;
import io.carbyne.cli.race.Rounds;
import io.carbyne.cli.race.Scoreboard;
import io.carbyne.cli.race.Tuning;
import io.carbyne.cli.race.Workload;
import io.carbyne.tpch.Tpch;
import java.nio.file.Path;
import java.util.List;

/** Loads two TPC-H tables into Carbyne and Parquet, and times a few typical queries on both. */
final class Demo {
  private static final int WARM_UPS = 2;
  private static final int ROUNDS = 3;

  private final Console console;
  private final Path folder;
  private final double scale;
  private final Dataset dataset;

  Demo(Console console, Path folder, double scale) {
    this.console = console;
    this.folder = folder;
    this.scale = scale;
    this.dataset =
        new Dataset(
            "demo",
            folder.resolve("csv"),
            List.of(Tpch.table("lineitem"), Tpch.table("orders")),
            Tuning.SCANS.sortedBy(List.of("l_shipdate")));
  }

  void generate() {
    console.showStatus("Generating TPC-H data");
    dataset.generateMissingCsv(scale);
    console.print(
        "TPC-H lineitem and orders at scale %s: %s of CSV."
            .formatted(scale, new ByteSize(dataset.csvBytes())));
    console.print("Carbyne and Parquet (zstd) run in one Spark. Both sort lineitem by ship date.");
  }

  void race(RaceSpark spark) {
    List<Contender> contenders =
        List.of(
            new CarbyneContender(spark, dataset),
            new ParquetContender(spark, dataset, folder.resolve("parquet")));
    Scoreboard scoreboard = new Scoreboard(contenders, console::print);
    console.print("");
    scoreboard.printHeader();

    Workload load = new LoadWorkload("Load from CSV", dataset);
    Race loads = new Race(contenders, new Rounds(1, 1), System::nanoTime, console::showStatus);
    scoreboard.printTimes(load.name(), loads.run(load));
    scoreboard.printSizes();

    Race queries =
        new Race(contenders, new Rounds(WARM_UPS, ROUNDS), System::nanoTime, console::showStatus);
    for (Workload question : questions()) {
      scoreboard.printTimes(question.name(), queries.run(question));
    }
    console.print("");
    console.print("Both gave the same answers. A ratio above 1 is in Carbyne's favour.");
    console.print(
        "Query times are medians of %s runs. Try your own: carbyne sql".formatted(ROUNDS));
  }

  private static List<Workload> questions() {
    return List.of(
        new QueryWorkload(
            "Count, first and last day",
            round -> "SELECT count(*), min(l_shipdate), max(l_shipdate) FROM lineitem"),
        new QueryWorkload(
            "One day's revenue",
            round ->
                "SELECT sum(l_extendedprice) FROM lineitem WHERE l_shipdate = DATE '1995-06-%s'"
                    .formatted(10 + round)),
        new QueryWorkload(
            "One order's lines",
            round -> "SELECT * FROM lineitem WHERE l_orderkey = " + (32 * (100 + round) + 1)),
        new QueryWorkload("Filter and sum (Q6)", round -> Tpch.query(6).sql()),
        new QueryWorkload("Join (Q12)", round -> Tpch.query(12).sql()),
        new QueryWorkload("Full scan (Q1)", round -> Tpch.query(1).sql()));
  }
}
