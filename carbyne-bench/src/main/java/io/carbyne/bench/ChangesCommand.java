package io.carbyne.bench;

import io.carbyne.cli.console.Console;
import io.carbyne.cli.race.CarbyneContender;
import io.carbyne.cli.race.Contender;
import io.carbyne.cli.race.Dataset;
import io.carbyne.cli.race.QueryWorkload;
import io.carbyne.cli.race.Race;
import io.carbyne.cli.race.Rounds;
import io.carbyne.cli.race.Scoreboard;
import io.carbyne.cli.race.Tuning;
import io.carbyne.tpch.CsvTable;
import io.carbyne.tpch.Tpch;
import java.io.IOException;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "changes", description = "Deletes and updates of 1%% of lineitem, and scans after.")
final class ChangesCommand implements Callable<Integer> {
  /**
   * Each round changes a different 1% of the rows. Deletes use the first half of the rows, and
   * updates the second.
   */
  private static final int MAX_ROUNDS = 50;

  private static final String SUMMARY =
      "SELECT count(*), sum(l_quantity), sum(l_orderkey) FROM lineitem";
  private static final String DELETE = "DELETE FROM lineitem WHERE ";
  private static final String UPDATE = "UPDATE lineitem SET l_quantity = l_quantity + 1 WHERE ";
  private static final String CLEAN_TABLE = "clean_lineitem";

  /** Scans are short, and their differences small. */
  private static final int SCAN_ROUNDS_FACTOR = 5;

  enum Part {
    DELETE,
    UPDATE,
    SCAN
  }

  private final Console console;

  @Mixin
  final RaceOptions options =
      new RaceOptions(2, 3, EnumSet.of(Store.CARBYNE, Store.ICEBERG, Store.DELTA));

  @Option(
      names = "--only",
      split = ",",
      paramLabel = "PART",
      description = "Some of delete, update and scan. Default: all.")
  Set<Part> parts = EnumSet.allOf(Part.class);

  ChangesCommand(Console console) {
    this.console = console;
  }

  @Override
  public Integer call() throws IOException {
    if (options.warmUps + options.rounds > MAX_ROUNDS) {
      throw new IllegalArgumentException(
          "Give at most %s rounds, warm-ups included.".formatted(MAX_ROUNDS));
    }
    Dataset dataset =
        new Dataset("changes", options.csvFolder(), List.of(Tpch.table("lineitem")), Tuning.SCANS);
    IcebergContender.deletionVectors().forEach(options.settings::putIfAbsent);
    try (Track track = new Track(console, options, dataset)) {
      track.begin();
      undoChanges(track);
      if (parts.contains(Part.DELETE)) {
        track.race(new ChangeWorkload("Delete 1%", round -> DELETE + hundredth(round), SUMMARY));
      }
      if (parts.contains(Part.UPDATE)) {
        track.race(
            new ChangeWorkload(
                "Update 1%", round -> UPDATE + hundredth(MAX_ROUNDS + round), SUMMARY));
      }
      if (parts.contains(Part.SCAN)) {
        raceScans(track, dataset);
      }
    }
    return 0;
  }

  private static void undoChanges(Track track) {
    for (Contender contender : track.contenders()) {
      contender.use();
      contender.undoChanges();
    }
  }

  /** The rows are scattered over every page, and no store can skip on this condition. */
  private static String hundredth(int which) {
    return "l_partkey % 100 = " + which;
  }

  private void raceScans(Track track, Dataset dataset) {
    Map<String, String> scans = new LinkedHashMap<>();
    scans.put("Q1", Tpch.query(1).sql());
    scans.put("Q6", Tpch.query(6).sql());
    scans.put("Two sums", SUMMARY);
    scans.put("Every column", "SELECT sum(hash(*)) FROM lineitem");

    undoChanges(track);
    for (Contender contender : track.contenders()) {
      contender.use();
      contender.query(DELETE + hundredth(0));
    }
    scans.forEach(
        (name, sql) -> track.race(new QueryWorkload(name + ", 1% deleted", round -> sql)));
    for (Contender contender : track.contenders()) {
      if (contender instanceof CarbyneContender carbyne) {
        compareWithClean(carbyne, dataset, scans);
      }
    }
  }

  private void compareWithClean(
      CarbyneContender carbyne, Dataset dataset, Map<String, String> scans) {
    CsvTable table = dataset.tables().get(0);
    carbyne.use();
    carbyne.query(
        "CREATE OR REPLACE TABLE %s (%s) USING carbyne".formatted(CLEAN_TABLE, table.columnDdl()));
    carbyne.query(CarbyneContender.loadStatement(dataset, table, CLEAN_TABLE));
    Race race =
        new Race(
            List.of(carbyne),
            new Rounds(options.warmUps, SCAN_ROUNDS_FACTOR * options.rounds),
            System::nanoTime,
            console::showStatus);

    String line = "%-26s%11s%11s%11s";
    console.print("\n" + line.formatted("Carbyne alone", "Clean", "1% deleted", "Cost"));
    scans.forEach(
        (name, sql) -> {
          List<List<Double>> seconds =
              race.runByTurns(
                  List.of(
                      new QueryWorkload(name, round -> sql.replace(table.name(), CLEAN_TABLE)),
                      new QueryWorkload(name, round -> sql)));
          double clean = seconds.get(0).get(0);
          double deleted = seconds.get(1).get(0);
          console.print(
              line.formatted(
                  name,
                  Scoreboard.millis(clean),
                  Scoreboard.millis(deleted),
                  String.format(Locale.ROOT, "%+.1f%%", 100 * (deleted / clean - 1))));
        });
    carbyne.query("DROP TABLE " + CLEAN_TABLE + " PURGE");
  }
}
