package io.carbyne.bench;

import io.carbyne.cli.console.ByteSize;
import io.carbyne.cli.console.Console;
import io.carbyne.cli.race.Contender;
import io.carbyne.cli.race.QueryWorkload;
import io.carbyne.cli.race.Race;
import io.carbyne.cli.race.RaceSpark;
import io.carbyne.cli.race.Scoreboard;
import io.carbyne.cli.race.Tuning;
import io.carbyne.cli.race.Workload;
import io.carbyne.tpch.testing.Population;
import java.io.IOException;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "audiences",
    description = "Audiences among users with 1,000 skewed tags: 10 million at scale 1.")
final class AudiencesCommand implements Callable<Integer> {
  private static final long USERS_PER_SCALE = 10_000_000;
  private static final int TAGS = 1_000;

  enum Question {
    SIZE,
    IDS
  }

  private final Console console;

  @Mixin final RaceOptions options = new RaceOptions(2, 7, Store.generated());

  @Option(
      names = "--questions",
      split = ",",
      paramLabel = "NAME",
      description = "Some of ${COMPLETION-CANDIDATES}. Default: all.")
  Set<Question> questions = EnumSet.allOf(Question.class);

  AudiencesCommand(Console console) {
    this.console = console;
  }

  @Override
  public Integer call() throws IOException {
    options.allowOnly(Store.generated());
    Population population = new Population((long) (USERS_PER_SCALE * options.scale), TAGS);
    RaceSpark spark = options.startSpark(console);
    List<AudiencesContender> stores =
        options.stores.stream()
            .sorted()
            .map(
                store ->
                    new AudiencesContender(
                        store, spark, population, Tuning.SCANS, options.folderOfScale()))
            .toList();
    for (AudiencesContender store : stores) {
      store.loadUnlessKept(options.reloads(store.store()), console);
    }
    console.print(
        "%,d users, %,d tags; warm-ups: %s, rounds: %s"
            .formatted(population.userCount(), TAGS, options.warmUps, options.rounds));
    List<Contender> contenders = List.copyOf(stores);
    Race race = options.race(contenders, console);
    Scoreboard scoreboard = new Scoreboard(contenders, console::print);
    scoreboard.printHeader();
    for (Question question : questions) {
      Workload workload =
          question == Question.SIZE
              ? new QueryWorkload(
                  "Size, by five conditions", round -> sizeOf(population.broad(round)))
              : new QueryWorkload(
                  "A small audience's ids", round -> idsOf(population.narrow(round)));
      contenders.forEach(contender -> options.warmUp(workload, contender));
      scoreboard.printTimes(workload.name(), race.run(workload));
    }
    scoreboard.printSizes();
    if (options.stores.contains(Store.CARBYNE)) {
      console.print(
          "Of Carbyne's size, the index takes " + new ByteSize(stores.get(0).indexBytes()));
    }
    console.clearStatus();
    return 0;
  }

  private static String sizeOf(Population.Broad audience) {
    return """
        SELECT count(*) FROM users WHERE gender = '%s' AND marital = '%s'
          AND (array_contains(tags, '%s') OR array_contains(tags, '%s')) AND NOT array_contains(tags, '%s')"""
        .formatted(
            audience.gender(),
            audience.marital(),
            audience.either(),
            audience.or(),
            audience.without());
  }

  private static String idsOf(Population.Narrow audience) {
    return "SELECT uid FROM users WHERE gender = '%s' AND array_contains(tags, '%s') AND array_contains(tags, '%s')"
        .formatted(audience.gender(), audience.common(), audience.rare());
  }
}
