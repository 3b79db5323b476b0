package io.carbyne.bench;

import io.carbyne.cli.console.Console;
import io.carbyne.cli.race.Dataset;
import io.carbyne.cli.race.QueryWorkload;
import io.carbyne.cli.race.Tuning;
import io.carbyne.cli.race.Workload;
import io.carbyne.tpch.Tpch;
import io.carbyne.tpch.TpchQuery;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "tpch", description = "The queries of TPC-H, on unsorted tables.")
final class TpchCommand implements Callable<Integer> {
  private final Console console;

  @Mixin final RaceOptions options = new RaceOptions(2, 3);

  @Option(names = "--queries", split = ",", paramLabel = "N", description = "Default: all 22.")
  List<Integer> numbers = new ArrayList<>();

  @Option(names = "--chart", paramLabel = "FILE", description = "Draw the ratios there, as SVG.")
  @Nullable Path chart;

  TpchCommand(Console console) {
    this.console = console;
  }

  @Override
  public Integer call() throws IOException {
    List<TpchQuery> queries =
        numbers.isEmpty() ? Tpch.queries() : numbers.stream().map(Tpch::query).toList();
    Dataset dataset = new Dataset("tpch", options.csvFolder(), Tpch.tables(), Tuning.SCANS);
    try (Track track = new Track(console, options, dataset)) {
      track.raceQueries(queries.stream().map(this::workload).toList());
      if (chart != null) {
        Files.writeString(chart, new RatioChart(track.ratios()).toSvg());
      }
    }
    return 0;
  }

  private Workload workload(TpchQuery query) {
    String sql = query.sql();
    boolean published = options.scale == Tpch.PUBLISHED_SCALE;
    return new QueryWorkload(
        query.toString(),
        round -> sql,
        published ? Optional.of(query.publishedAnswer()) : Optional.empty());
  }
}
