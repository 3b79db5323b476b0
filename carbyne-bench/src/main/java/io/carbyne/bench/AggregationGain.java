package io.carbyne.bench;

import io.carbyne.cli.console.Console;
import io.carbyne.cli.race.Contender;
import io.carbyne.cli.race.QueryWorkload;
import io.carbyne.cli.race.Race;
import io.carbyne.cli.race.Rounds;
import io.carbyne.cli.race.Scoreboard;
import io.carbyne.cli.race.Workload;
import io.carbyne.spark.catalyst.aggregate.AggregateInScan;
import io.carbyne.tpch.Answer;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;

/** Times Carbyne with and without aggregation in its scan, by turns, on queries that have it. */
record AggregationGain(Console console, RaceOptions options, Contender carbyne) {
  private static final String LINE = "%-26s%11s%11s%9s";
  private static final String RULES_OFF = "spark.sql.optimizer.excludedRules";

  void print(List<QueryWorkload> queries) {
    Race race =
        new Race(
            List.of(carbyne),
            new Rounds(options.warmUps, options.rounds),
            System::nanoTime,
            console::showStatus);
    console.print(LINE.formatted("Aggregated by", "The scan", "Spark", "Ratio"));
    carbyne.use();
    for (QueryWorkload query : queries.stream().filter(this::isAggregatedInScan).toList()) {
      List<List<Double>> seconds = race.runByTurns(List.of(query, new LeftToSpark(query)));
      double scan = seconds.get(0).get(0);
      double spark = seconds.get(1).get(0);
      console.print(
          LINE.formatted(
              query.name(),
              Scoreboard.millis(scan),
              Scoreboard.millis(spark),
              String.format(Locale.ROOT, "%.2fx", spark / scan)));
    }
  }

  private boolean isAggregatedInScan(QueryWorkload query) {
    return carbyne
        .query("EXPLAIN FORMATTED " + query.sqlOfRound().apply(0))
        .toString()
        .contains("aggregated in the scan");
  }

  private record LeftToSpark(Workload query) implements Workload {
    @Override
    public String name() {
      return query.name();
    }

    @Override
    public void prepare(Contender contender) {
      query.prepare(contender);
      contender.query("SET %s=%s".formatted(RULES_OFF, AggregateInScan.class.getName()));
    }

    @Override
    public Supplier<Answer> run(Contender contender, int round) {
      Supplier<Answer> answer = query.run(contender, round);
      return () -> {
        contender.query("RESET " + RULES_OFF);
        return answer.get();
      };
    }
  }
}
