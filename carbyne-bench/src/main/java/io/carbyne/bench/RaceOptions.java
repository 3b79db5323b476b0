package io.carbyne.bench;

import io.carbyne.cli.console.Console;
import io.carbyne.cli.race.Contender;
import io.carbyne.cli.race.Race;
import io.carbyne.cli.race.RaceSpark;
import io.carbyne.cli.race.Rounds;
import io.carbyne.cli.race.Workload;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that every race takes. */
final class RaceOptions {
  private static final Duration WARM_UP = Duration.ofSeconds(6);

  @Option(
      names = "--scale",
      paramLabel = "N",
      description = "The size of the data; 1 is about 1 GB of TPC-H. Default: 1.")
  double scale = 1;

  @Option(names = "--rounds", paramLabel = "N", description = "Timed runs of each contender.")
  int rounds;

  @Option(names = "--warm-ups", paramLabel = "N", description = "Untimed runs before those.")
  int warmUps;

  @Option(
      names = "--contenders",
      split = ",",
      paramLabel = "NAME",
      description = "Some of ${COMPLETION-CANDIDATES}. Default: ${DEFAULT-VALUE}.")
  Set<Store> stores = EnumSet.of(Store.CARBYNE, Store.PARQUET, Store.ICEBERG, Store.DUCKDB);

  @Option(
      names = "--dir",
      paramLabel = "DIR",
      description = "Where CSV and tables are kept between runs. Default: ${DEFAULT-VALUE}.")
  Path directory = Path.of("target", "bench");

  @Option(
      names = "--reload",
      split = ",",
      arity = "0..1",
      paramLabel = "NAME",
      description = "Load these contenders again; all, if none is named.")
  @Nullable Set<Store> reloaded;

  @Option(names = "--conf", paramLabel = "K=V", description = "A Spark setting, for all alike.")
  Map<String, String> settings = new LinkedHashMap<>();

  RaceOptions(int warmUps, int rounds) {
    this.warmUps = warmUps;
    this.rounds = rounds;
  }

  RaceOptions(int warmUps, int rounds, Set<Store> stores) {
    this(warmUps, rounds);
    this.stores = stores;
  }

  Race race(List<Contender> contenders, Console console) {
    return new Race(contenders, new Rounds(warmUps, rounds), System::nanoTime, console::showStatus);
  }

  RoundRobinTimer turns() {
    return new RoundRobinTimer(new Rounds(warmUps, rounds));
  }

  /** Refuses a contender that a benchmark cannot run, rather than leaving it out. */
  void allowOnly(Set<Store> known) {
    if (!known.containsAll(stores)) {
      throw new IllegalArgumentException(
          "This benchmark runs %s. Leave the others out of --contenders.".formatted(known));
    }
  }

  boolean reloads(Store store) {
    return reloaded != null && (reloaded.isEmpty() || reloaded.contains(store));
  }

  String scaleText() {
    return BigDecimal.valueOf(scale).stripTrailingZeros().toPlainString();
  }

  Path folderOfScale() {
    return directory.toAbsolutePath().normalize().resolve("scale-" + scaleText());
  }

  Path csvFolder() {
    return folderOfScale().resolve("csv");
  }

  /**
   * The session for Carbyne, Parquet and Iceberg, with each one's tables in a folder of its name.
   */
  RaceSpark startSpark(Console console) {
    Path root = folderOfScale();
    Map<String, String> all =
        new HashMap<>(IcebergContender.catalog(root.resolve(Store.ICEBERG.toString())));
    all.putAll(settings);
    return new RaceSpark(
        RaceSpark.configure(root.resolve(Store.CARBYNE.toString()), all).start(console));
  }

  /**
   * Warms a contender up for a fixed time. A fixed number of rounds would give the JIT too little
   * time for a fast contender.
   */
  void warmUp(Workload workload, Contender contender) {
    workload.prepare(contender);
    long end = System.nanoTime() + (warmUps == 0 ? 0 : WARM_UP.toNanos());
    for (int round = warmUps + rounds; System.nanoTime() < end; round++) {
      workload.run(contender, round);
    }
  }
}
