package io.carbyne.bench;

import io.carbyne.bench.pageviews.PageViewQuery;
import io.carbyne.bench.pageviews.PageViewTable;
import io.carbyne.cli.console.Console;
import io.carbyne.cli.race.Dataset;
import io.carbyne.cli.race.QueryWorkload;
import io.carbyne.cli.race.Tuning;
import io.carbyne.cli.race.Workload;
import java.io.IOException;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "pageviews",
    description = "Web analytics on one wide table: 10 million page views at scale 1.")
final class PageViewsCommand implements Callable<Integer> {
  private final Console console;

  @Mixin
  final RaceOptions options =
      new RaceOptions(2, 3, EnumSet.of(Store.CARBYNE, Store.PARQUET, Store.COMET, Store.DUCKDB));

  @Option(
      names = "--questions",
      split = ",",
      paramLabel = "NAME",
      description = "Some of ${COMPLETION-CANDIDATES}. Default: all.")
  Set<PageViewQuery> questions = EnumSet.allOf(PageViewQuery.class);

  PageViewsCommand(Console console) {
    this.console = console;
  }

  @Override
  public Integer call() throws IOException {
    Dataset dataset =
        new Dataset("pageviews", options.csvFolder(), List.of(new PageViewTable()), Tuning.SCANS);
    try (Track track = new Track(console, options, dataset)) {
      track.raceQueries(
          questions.stream()
              .<Workload>map(query -> new QueryWorkload(query.toString(), round -> query.sql()))
              .toList());
    }
    return 0;
  }
}
