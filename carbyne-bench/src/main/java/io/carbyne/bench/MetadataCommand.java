package io.carbyne.bench;

import io.carbyne.cli.console.ByteSize;
import io.carbyne.cli.console.Console;
import io.carbyne.cli.race.RaceSpark;
import io.carbyne.cli.race.Rounds;
import io.carbyne.cli.race.Scoreboard;
import io.carbyne.cli.race.Times;
import io.carbyne.core.catalog.Tables;
import io.carbyne.core.txn.Table;
import io.carbyne.format.storage.LocalStorage;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "metadata",
    description = "Large metadata: 100,000 segments, and a log of a million commits, at scale 1.")
final class MetadataCommand implements Callable<Integer> {
  private static final int SEGMENTS_PER_SCALE = 100_000;
  private static final int COMMITS_PER_SCALE = 1_000_000;
  private static final int YOUNG_COMMITS = 2000;

  /** How far a reader is behind, and how many commits a clean-up expires. */
  private static final int STEP = 50;

  private static final int SEGMENTS_PER_HOUR = 12;
  private static final int SMALL = 2 * SEGMENTS_PER_HOUR;

  private final Console console;

  /** A hundred commits include two checkpoints. */
  @Mixin final RaceOptions options = new RaceOptions(20, 100);

  enum Part {
    SEGMENTS,
    LOG
  }

  @Option(names = "--only", paramLabel = "PART", description = "One of ${COMPLETION-CANDIDATES}.")
  @Nullable Part only;

  MetadataCommand(Console console) {
    this.console = console;
  }

  @Override
  public Integer call() {
    if (only != Part.SEGMENTS) {
      longLog();
    }
    if (only != Part.LOG) {
      manySegments();
    }
    return 0;
  }

  private void longLog() {
    List<Integer> sizes =
        List.of(
            YOUNG_COMMITS, Math.max(YOUNG_COMMITS + 1, (int) (COMMITS_PER_SCALE * options.scale)));
    Function<Integer, LongLog> log =
        size -> new LongLog(options.folderOfScale().resolve("log_" + size));
    // Each run expires much of the young table's log.
    log.apply(YOUNG_COMMITS).open().drop();
    console.showStatus("Making commits");
    sizes.forEach(size -> log.apply(size).growTo(size));
    console.clearStatus();
    print(
        "Commits kept",
        sizes.stream()
            .map(size -> log.apply(size).open().snapshot())
            .map(newest -> "%,d".formatted(newest.version() - newest.horizon())));
    print(
        "Names in the largest folder",
        sizes.stream().map(size -> "%,d".formatted(log.apply(size).largestFolder())));

    RoundRobinTimer few =
        new RoundRobinTimer(new Rounds(options.warmUps / 2, (options.rounds + 4) / 5));
    print(
        "Cleaning 50 commits",
        time(
            few,
            sizes,
            size -> {
              Table table = log.apply(size).open();
              return round -> LongLog.expire(table, STEP);
            }),
        Times::median);
    print(
        "Opening it",
        time(options.turns(), sizes, size -> round -> log.apply(size).open().snapshot()),
        Times::median);
    print(
        "Committing a row",
        time(
            options.turns(),
            sizes,
            size -> {
              Table table = log.apply(size).open();
              return round -> LongLog.appendRow(table);
            }),
        Times::median);
    List<List<Table>> readers =
        sizes.stream()
            .map(
                size -> Stream.generate(log.apply(size)::open).limit(few.rounds().total()).toList())
            .toList();
    for (List<Table> tables : readers) {
      tables.forEach(Table::snapshot);
      Table writer = new Tables().at(tables.get(0).storage());
      IntStream.rangeClosed(0, STEP).forEach(i -> LongLog.appendRow(writer));
    }
    print(
        "Catching up on 51 commits",
        time(few, sizes, size -> round -> readers.get(sizes.indexOf(size)).get(round).snapshot()),
        Times::median);
  }

  private void manySegments() {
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
