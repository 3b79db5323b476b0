package io.carbyne.bench;

import io.carbyne.cli.console.ByteSize;
import io.carbyne.cli.console.Console;
import io.carbyne.cli.race.RaceSpark;
import io.carbyne.cli.race.Rounds;
import io.carbyne.cli.race.Scoreboard;
import io.carbyne.cli.race.Times;
import io.carbyne.core.catalog.Tables;
import io.carbyne.format.storage.LocalStorage;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "metadata",
    description = "Planning and commits in a petabyte's metadata: 100,000 segments at scale 1.")
final class MetadataCommand implements Callable<Integer> {
  private static final int SEGMENTS_PER_SCALE = 100_000;
  private static final int SEGMENTS_PER_HOUR = 12;
  private static final int SMALL = 2 * SEGMENTS_PER_HOUR;

  private final Console console;

  /** A hundred commits include two checkpoints. */
  @Mixin final RaceOptions options = new RaceOptions(20, 100);

  MetadataCommand(Console console) {
    this.console = console;
  }

  @Override
  public Integer call() {
    int large = Math.max(SMALL + 1, (int) (SEGMENTS_PER_SCALE * options.scale));
    RaceSpark spark = options.startSpark(console);
    spark.execute("USE spark_catalog.default");
    List<Integer> sizes = List.of(SMALL, large);
    console.showStatus("Generating metadata");
    sizes.forEach(size -> open(spark, size).growTo(size));
    console.clearStatus();
    print("Segments", sizes.stream().map("%,d"::formatted));
    print(
        "Files", sizes.stream().map(size -> "%,d".formatted(size * LongHistory.FILES_PER_SEGMENT)));

    print(
        "Opening it",
        time(
            new RoundRobinTimer(new Rounds(0, 1)),
            sizes,
            size -> round -> open(spark, size).table().snapshot()),
        Times::median);
    RoundRobinTimer few =
        new RoundRobinTimer(new Rounds(options.warmUps / 2, (options.rounds + 4) / 5));
    print(
        "Planning an hour in Spark",
        time(few, sizes, size -> round -> planHour(spark, size, round)),
        Times::median);
    System.gc();
    long held = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    List<Times> commits =
        time(
            options.turns(),
            sizes,
            size -> {
              LongHistory history = open(spark, size);
              history.table().snapshot();
              return round -> history.appendRow();
            });
    print("Committing a row, median", commits, Times::median);
    print("The mean, with checkpoints", commits, Times::mean);
    console.print(
        "Spark held %s of a heap of %s."
            .formatted(new ByteSize(held), new ByteSize(Runtime.getRuntime().maxMemory())));
    return 0;
  }

  private static LongHistory open(RaceSpark spark, int segments) {
    return new LongHistory(
        new Tables().at(LocalStorage.at(spark.warehouse().resolve("history_" + segments))));
  }

  /** From the query's text to its tasks. Each round asks for another hour. */
  private static void planHour(RaceSpark spark, int segments, int round) {
    long from =
        new SplittableRandom(round).nextInt(segments - SEGMENTS_PER_HOUR)
            * LongHistory.SEGMENT_MICROS;
    String sql =
        "SELECT * FROM history_%s WHERE ts >= timestamp_micros(%s) AND ts < timestamp_micros(%s) AND c2 = 5000000"
            .formatted(segments, from, from + SEGMENTS_PER_HOUR * LongHistory.SEGMENT_MICROS);
    if (spark.session().sql(sql).queryExecution().toRdd().getNumPartitions() == 0) {
      throw new IllegalStateException("Nothing was planned for " + sql);
    }
  }

  private static List<Times> time(
      RoundRobinTimer turns, List<Integer> sizes, Function<Integer, IntConsumer> task) {
    return turns.time(sizes.stream().map(task).toList());
  }

  private void print(String label, List<Times> times, Function<Times, Double> figure) {
    print(label, times.stream().map(figure).map(Scoreboard::millis));
  }

  private void print(String label, Stream<String> cells) {
    console.print(
        "%-28s%s".formatted(label, cells.map("%12s"::formatted).collect(Collectors.joining())));
  }
}
