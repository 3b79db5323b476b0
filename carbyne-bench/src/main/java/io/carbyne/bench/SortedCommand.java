package io.carbyne.bench;

import io.carbyne.cli.console.Console;
import io.carbyne.cli.race.Dataset;
import io.carbyne.cli.race.QueryWorkload;
import io.carbyne.cli.race.Tuning;
import io.carbyne.tpch.Tpch;
import java.io.IOException;
import java.time.LocalDate;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "sorted", description = "Filtered counts on lineitem, sorted by four columns.")
final class SortedCommand implements Callable<Integer> {
  static final List<String> SORT_COLUMNS =
      List.of("l_shipdate", "l_returnflag", "l_shipmode", "l_receiptdate");

  /** In these days, every day has lines with the flags A and R. */
  private static final LocalDate FIRST_DAY = LocalDate.of(1992, 6, 1);

  private static final int DAYS = 1000;
  private static final int STRIDE = 617;

  private final Console console;

  @Mixin final RaceOptions options = new RaceOptions(30, 31);
  @Mixin final PeerOptions peers = new PeerOptions(4, 20_000);

  SortedCommand(Console console) {
    this.console = console;
  }

  @Override
  public Integer call() throws IOException {
    Tuning tuning = peers.tuning(SORT_COLUMNS, List.of());
    Dataset dataset =
        new Dataset("sorted", options.csvFolder(), List.of(Tpch.table("lineitem")), tuning);
    try (Track track = new Track(console, options, dataset)) {
      track.raceQueries(
          List.of(
              new QueryWorkload("First two sort columns", SortedCommand::byFirstTwo),
              new QueryWorkload("Fourth sort column", SortedCommand::byFourth)));
    }
    return 0;
  }

  private static String byFirstTwo(int round) {
    return "SELECT count(*) FROM lineitem WHERE l_shipdate = DATE '%s' AND l_returnflag = '%s'"
        .formatted(day(round), round % 2 == 0 ? "A" : "R");
  }

  private static String byFourth(int round) {
    return "SELECT count(*) FROM lineitem WHERE l_receiptdate = DATE '%s'".formatted(day(round));
  }

  /** The stride shares no factor with the number of days, so a day is not soon repeated. */
  private static LocalDate day(int round) {
    return FIRST_DAY.plusDays((long) round * STRIDE % DAYS);
  }
}
