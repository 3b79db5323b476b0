package io.carbyne.bench;

import io.carbyne.cli.console.Console;
import io.carbyne.cli.race.Folder;
import io.carbyne.cli.race.RaceSpark;
import io.carbyne.cli.testing.KafkaBroker;
import io.carbyne.core.connect.Catalog;
import io.carbyne.core.connect.TableHandle;
import io.carbyne.core.meta.MaintenanceSetting;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.storage.LocalStorage;
import java.io.File;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryMXBean;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/**
 * Shows whether anything grows while a stream of upserts and deletes runs, with nothing scheduled.
 */
@Command(
    name = "soak",
    description = "Streams upserts from Kafka for a long time, and shows what grows.")
final class SoakCommand implements Callable<Integer> {
  private static final String LINE = "%7s%11s%7s%7s%12s%12s%10s%9s%9s%9s%9s";
  private static final Duration SEND_PAUSE = Duration.ofMillis(100);
  private static final Duration PATIENCE = Duration.ofMinutes(5);
  private static final int QUERY_RUNS = 5;

  private final Console console;

  @Option(
      names = "--minutes",
      paramLabel = "M",
      description = "How long it runs. Default: ${DEFAULT-VALUE}.")
  double minutes = 60;

  @Option(
      names = "--interval",
      paramLabel = "SECONDS",
      description = "Between two lines. Default: a twentieth of the run.")
  @Nullable Integer intervalSeconds;

  @Option(
      names = "--retain-hours",
      paramLabel = "H",
      description = "The table's retention. Default: ${DEFAULT-VALUE}.")
  String retainHours = "0.05";

  @Option(
      names = "--rate",
      paramLabel = "N",
      description = "Events a second. Default: ${DEFAULT-VALUE}.")
  int rate = 1000;

  @Option(
      names = "--keys",
      paramLabel = "N",
      description = "How many keys the events change. Default: ${DEFAULT-VALUE}.")
  int keys = 100_000;

  @Option(
      names = "--dir",
      paramLabel = "DIR",
      description = "Where the files go. Default: ${DEFAULT-VALUE}.")
  Path directory = Path.of("target", "bench");

  SoakCommand(Console console) {
    this.console = console;
  }

  @Override
  public Integer call() throws Exception {
    if (minutes <= 0 || rate < 1 || keys < 1 || (intervalSeconds != null && intervalSeconds < 1)) {
      throw CarbyneException.invalid("--minutes, --interval, --rate and --keys must be above 0.");
    }
    String retention = MaintenanceSetting.RETAIN_HOURS.checked("--retain-hours", retainHours);
    Path folder = directory.toAbsolutePath().resolve("soak");
    new Folder(folder).delete();
    RaceSpark spark =
        new RaceSpark(RaceSpark.configure(folder.resolve("warehouse"), Map.of()).start(console));
    try (KafkaBroker kafka = new KafkaBroker(Files.createDirectories(folder.resolve("kafka")))) {
      kafka.createTopic("accounts", 2);
      spark.execute(
          "CREATE TABLE events (%s) TBLPROPERTIES ('streaming'='source', 'format'='kafka', 'record_format'='debezium-json', 'kafka.bootstrap.servers'='%s', 'subscribe'='accounts')"
              .formatted(SoakEvents.COLUMNS, kafka.address()));
      spark.execute(
          "CREATE TABLE accounts (%s) USING carbyne TBLPROPERTIES ('PRIMARY_KEY'='id', 'SEQUENCE_COLUMN'='version', 'RETAIN_HOURS'='%s')"
              .formatted(SoakEvents.COLUMNS, retention));
      spark.execute("CREATE STREAM soak ON TABLE accounts AS SELECT * FROM events");
      try {
        SoakEvents events = new SoakEvents(keys);
        stream(kafka, events, spark, spark.warehouse().resolve("accounts"));
        awaitRows(spark, events);
      } finally {
        spark.execute("DROP STREAM soak");
      }
    }
    return 0;
  }

  private void stream(KafkaBroker kafka, SoakEvents events, RaceSpark spark, Path folder)
      throws Exception {
    console.print(
        LINE.formatted(
            "Minute",
            "Events",
            "Files",
            "MB",
            "Log files",
            "Checkpoint",
            "Segments",
            "Derived",
            "Tombs",
            "Heap MB",
            "Query ms"));
    TableHandle table = new Catalog().table(LocalStorage.at(folder));
    double total = 60 * minutes;
    double interval = intervalSeconds != null ? intervalSeconds : total / 20;
    long start = System.nanoTime();
    for (double seconds = 0, nextLine = interval; seconds < total; ) {
      Thread.sleep(SEND_PAUSE.toMillis());
      seconds = (System.nanoTime() - start) / 1e9;
      kafka.send(
          "accounts",
          Stream.generate(events::next).limit((long) (seconds * rate) - events.count()));
      if (seconds >= Math.min(nextLine, total)) {
        requireRunning(spark);
        printLine(seconds, events.count(), spark, table.snapshot(), folder);
        nextLine += interval;
      }
    }
  }

  private void printLine(
      double seconds, long events, RaceSpark spark, Snapshot snapshot, Path folder) {
    List<File> files = filesIn(folder.toFile()).toList();
    console.print(
        LINE.formatted(
            String.format(Locale.ROOT, "%.1f", seconds / 60),
            events,
            files.size(),
            files.stream().mapToLong(File::length).sum() >> 20,
            filesIn(folder.resolve("_log").toFile()).count(),
            filesIn(folder.resolve("_streams").toFile()).count(),
            snapshot.liveSegments().size() + "/" + snapshot.segments().size(),
            snapshot.derived().files().size(),
            snapshot.tombstones().size(),
            heapAfterCollection() >> 20,
            queryMillis(spark)));
  }

  /** {@code Files.walk} would fail on a file that clean-up deletes meanwhile. */
  private static Stream<File> filesIn(File folder) {
    return Stream.ofNullable(folder.listFiles())
        .flatMap(Arrays::stream)
        .flatMap(file -> file.isFile() ? Stream.of(file) : filesIn(file));
  }

  /** That of the whole process, which holds the broker and Spark too. */
  private static long heapAfterCollection() {
    MemoryMXBean memory = ManagementFactory.getMemoryMXBean();
    memory.gc();
    return memory.getHeapMemoryUsage().getUsed();
  }

  /** The median time of a query that reads every row. */
  private static long queryMillis(RaceSpark spark) {
    long[] nanos = new long[QUERY_RUNS];
    for (int run = 0; run < QUERY_RUNS; run++) {
      long start = System.nanoTime();
      spark.query(
          "SELECT owner, sum(balance) AS total FROM accounts GROUP BY owner ORDER BY total DESC LIMIT 10");
      nanos[run] = System.nanoTime() - start;
    }
    Arrays.sort(nanos);
    return Duration.ofNanos(nanos[QUERY_RUNS / 2]).toMillis();
  }

  private static void requireRunning(RaceSpark spark) {
    List<Object> stream = spark.query("SHOW STREAMS").get(0);
    if (!stream.get(1).equals("RUNNING")) {
      throw new IllegalStateException("The stream has ended: " + stream);
    }
  }

  private void awaitRows(RaceSpark spark, SoakEvents events) throws InterruptedException {
    List<List<Object>> expected = events.rows();
    Instant deadline = Instant.now().plus(PATIENCE);
    while (!spark.query("SELECT * FROM accounts ORDER BY id").equals(expected)) {
      requireRunning(spark);
      if (Instant.now().isAfter(deadline)) {
        throw new IllegalStateException("The table does not have the rows that the events leave.");
      }
      Thread.sleep(1000);
    }
    console.print(
        "The table has exactly the %s rows that %s events leave."
            .formatted(expected.size(), events.count()));
  }
}
