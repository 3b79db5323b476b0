package io.carbyne.tagbench;

import io.carbyne.cli.console.Console;
import io.carbyne.cli.race.Folder;
import io.carbyne.format.CarbyneException;
import io.carbyne.hbase.Audience;
import io.carbyne.hbase.TagStore;
import io.carbyne.hbase.client.Store;
import io.carbyne.hbase.expression.Expression;
import io.carbyne.hbase.expression.Parser;
import io.carbyne.hbase.local.LocalHBase;
import io.carbyne.tpch.testing.Population;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.function.IntFunction;
import org.apache.hadoop.hbase.client.Connection;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Times the store on a local HBase of its own, and checks that all ways give one count. */
@Command(
    name = "bench",
    description = "Race the coprocessor against scans, on a local HBase.",
    footer = "  carbyne tags bench --users 100000")
final class BenchCommand implements Callable<Integer> {
  private static final int PAGE = 10_000;

  private final Console console;

  @Option(names = "--users", paramLabel = "N", description = "Default: 10 million.")
  long users = 10_000_000;

  @Option(names = "--tags", paramLabel = "N", description = "Default: 1,000.")
  int tags = 1000;

  @Option(
      names = "--rounds",
      paramLabel = "N",
      description = "Timed, after as many to warm up (default: 50).")
  int rounds = 50;

  @Option(
      names = "--scans",
      paramLabel = "N",
      description = "Timed rounds of the scan (default: 5).")
  int scans = 5;

  @Option(
      names = "--dir",
      paramLabel = "DIR",
      description = "Keep the data here, for the next run.")
  @Nullable Path kept;

  BenchCommand(Console console) {
    this.console = console;
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (rounds < 1 || scans < 0) {
      throw CarbyneException.invalid("Give --rounds of 1 or more, and --scans of 0 or more.");
    }
    Population population = new Population(users, tags);
    Path folder = kept == null ? Files.createTempDirectory("carbyne-tags") : kept;
    try (LocalHBase hbase = LocalHBase.start(folder, 0, 1, Map.of());
        Connection connection = hbase.connect()) {
      race(connection, population);
    } finally {
      if (kept == null) {
        new Folder(folder).delete();
      }
    }
    return 0;
  }

  private void race(Connection connection, Population population)
      throws IOException, InterruptedException {
    StoreFixture fixture = new StoreFixture(connection, population, console);
    fixture.ensure();
    try (TagStore tagStore = TagStore.open(connection, fixture.name());
        Store store = Store.open(connection, fixture.name())) {
      IntFunction<Audience> broad = round -> broad(population.broad(round));
      IntFunction<Expression> parsed = round -> Parser.parse(broad.apply(round).expression());
      Peers peers = new Peers(store);
      Timing own = time(rounds, rounds, round -> tagStore.count(broad.apply(round)));
      report("Count by the coprocessor", own);
      compare(
          "Count by fetching the bitmaps",
          time(rounds, rounds, round -> peers.fetchBitmaps(parsed.apply(round))),
          own);
      if (scans > 0) {
        compare(
            "Count by a filtered scan",
            time(1, scans, round -> peers.scanForward(broad.apply(round).expression())),
            own);
      }
      report(
          "A small audience's ids",
          time(
              rounds,
              rounds,
              round -> (long) tagStore.ids(narrow(population.narrow(round)), PAGE).length));
      report(
          "One user's tags",
          time(
              rounds,
              rounds,
              round -> (long) tagStore.get(someone(population, round)).orElseThrow().size()));
    }
  }

  private static long someone(Population population, int round) {
    return population.user(new SplittableRandom(round).nextLong(population.userCount())).id();
  }

  private static Audience broad(Population.Broad broad) {
    return Audience.of(
            "gender = %s AND marital = %s AND (%s OR %s) AND NOT %s"
                .formatted(
                    broad.gender(), broad.marital(), broad.either(), broad.or(), broad.without()))
        .allowingUnknownTags();
  }

  private static Audience narrow(Population.Narrow narrow) {
    return Audience.of(
            "gender = %s AND %s AND %s".formatted(narrow.gender(), narrow.common(), narrow.rare()))
        .allowingUnknownTags();
  }

  private record Timing(double medianMillis, List<Long> results) {}

  /** Times a query. Every round, including each warm-up, asks about a different audience. */
  private static Timing time(int warmUps, int timed, Store.Job<Integer, Long> query)
      throws IOException {
    for (int round = timed; round < timed + warmUps; round++) {
      query.run(round);
    }
    List<Long> results = new ArrayList<>();
    long[] nanos = new long[timed];
    for (int round = 0; round < timed; round++) {
      long start = System.nanoTime();
      results.add(query.run(round));
      nanos[round] = System.nanoTime() - start;
    }
    Arrays.sort(nanos);
    return new Timing(nanos[(timed - 1) / 2] / 1e6, results);
  }

  private void report(String what, Timing timing) {
    console.print("%s: %,.1f ms".formatted(what, timing.medianMillis));
  }

  private void compare(String what, Timing peer, Timing own) {
    int shared = Math.min(peer.results.size(), own.results.size());
    if (!peer.results.subList(0, shared).equals(own.results.subList(0, shared))) {
      throw new IllegalStateException(
          "%s gave %s, and the coprocessor %s".formatted(what, peer.results, own.results));
    }
    console.print(
        "%s: %,.1f ms, %,.1f times the coprocessor's"
            .formatted(what, peer.medianMillis, peer.medianMillis / own.medianMillis));
  }
}
