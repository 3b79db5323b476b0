package io.carbyne.bench;

import io.carbyne.bench.tpcds.Tpcds;
import io.carbyne.cli.console.Console;
import io.carbyne.cli.race.Dataset;
import io.carbyne.cli.race.QueryWorkload;
import io.carbyne.cli.race.Tuning;
import io.carbyne.cli.race.Workload;
import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "tpcds", description = "The queries of TPC-DS, on unsorted tables.")
final class TpcdsCommand implements Callable<Integer> {
  private final Console console;

  @Mixin
  final RaceOptions options =
      new RaceOptions(2, 3, EnumSet.of(Store.CARBYNE, Store.PARQUET, Store.COMET));

  @Option(
      names = "--queries",
      split = ",",
      paramLabel = "N",
      description = "Such as 3,14a. Default: all 103.")
  List<String> names = new ArrayList<>();

  TpcdsCommand(Console console) {
    this.console = console;
  }

  @Override
  public Integer call() throws IOException {
    List<Workload> queries =
        (names.isEmpty() ? Tpcds.queryNames() : names)
            .stream().map(TpcdsCommand::workload).toList();
    Dataset dataset =
        new Dataset("tpcds", options.csvFolder().resolve("tpcds"), Tpcds.tables(), Tuning.SCANS);
    try (Track track = new Track(console, options, dataset)) {
      track.raceQueries(queries);
    }
    return 0;
  }

  private static Workload workload(String name) {
    String sql = Tpcds.query(name);
    return new QueryWorkload("Q" + name, round -> sql);
  }
}
