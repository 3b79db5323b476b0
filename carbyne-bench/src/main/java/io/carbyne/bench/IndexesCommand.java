package io.carbyne.bench;

import io.carbyne.cli.console.ByteSize;
import io.carbyne.cli.console.Console;
import io.carbyne.cli.race.Folder;
import io.carbyne.cli.race.RaceSpark;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "indexes",
    description =
        "What each kind of index on the call records costs: size, load time, S3 requests.")
final class IndexesCommand implements Callable<Integer> {
  private static final Map<String, String> COLUMNS =
      new TreeMap<>(Map.of("bloomfilter", "caller", "lookup", "caller", "lucene", "note"));

  private final Console console;

  @Mixin final RaceOptions options = new RaceOptions(1, 1);

  @Option(
      names = "--minio",
      paramLabel = "PROGRAM",
      description = "Count the requests of look-ups on this server, and time no load.")
  @Nullable String minio;

  IndexesCommand(Console console) {
    this.console = console;
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    CallRecords records =
        new CallRecords(Math.max(1, (long) (CallsCommand.ROWS_PER_SCALE * options.scale)));
    console.print("%,d calls".formatted(records.rowCount()));
    if (minio != null) {
      try (S3RequestCounter track = new S3RequestCounter(console, options, minio)) {
        countRequests(track, records);
      }
    } else {
      Folder warehouse = new Folder(options.folderOfScale().resolve("indexes"));
      warehouse.delete();
      timeLoads(
          new RaceSpark(RaceSpark.configure(warehouse.path(), options.settings).start(console)),
          records);
      warehouse.delete();
    }
    return 0;
  }

  private static void create(RaceSpark spark) {
    spark.execute(
        "CREATE TABLE calls (%s) USING carbyne TBLPROPERTIES ('SORT_COLUMNS'='ts')"
            .formatted(CallRecords.COLUMNS));
  }

  private static void index(RaceSpark spark, String kind) {
    spark.execute("CREATE INDEX i ON calls (%s) AS '%s'".formatted(COLUMNS.get(kind), kind));
  }

  private void timeLoads(RaceSpark spark, CallRecords records) {
    console.print("%-14s%10s%12s%14s".formatted("Index", "Load", "Size", "Bytes a row"));
    List<String> kinds = Stream.concat(Stream.of("none"), COLUMNS.keySet().stream()).toList();
    // All warm up before any is timed, or the first would pay for compiling what they share.
    for (int warmUp = 0; warmUp < options.warmUps; warmUp++) {
      kinds.forEach(kind -> load(spark, records.select(0, records.rowCount() / 2), kind));
    }
    for (String kind : kinds) {
      double seconds = load(spark, records.select(0, records.rowCount()), kind);
      long bytes =
          kind.equals("none")
              ? new Folder(spark.warehouse().resolve("calls")).sizeInBytes()
              : spark.session().sql("SHOW INDEXES ON calls").first().<Long>getAs("Size");
      console.print(
          String.format(
              Locale.ROOT,
              "%-14s%8.1f s%12s%14.1f",
              kind,
              seconds,
              new ByteSize(bytes),
              (double) bytes / records.rowCount()));
    }
  }

  private static double load(RaceSpark spark, String rows, String kind) {
    spark.execute("DROP TABLE IF EXISTS calls");
    create(spark);
    if (COLUMNS.containsKey(kind)) {
      index(spark, kind);
    }
    long start = System.nanoTime();
    spark.execute("INSERT INTO calls " + rows);
    return (System.nanoTime() - start) / 1e9;
  }

  private static void countRequests(S3RequestCounter track, CallRecords records) {
    create(track.spark());
    track.spark().execute("INSERT INTO calls " + records.select(0, records.rowCount()));
    IntFunction<String> byNumber =
        key -> "FROM calls WHERE caller = '%s'".formatted(records.number(key));
    track.measureCold("No index: rows", "SELECT * " + byNumber.apply(1));
    for (String kind : COLUMNS.keySet()) {
      IntFunction<String> from =
          kind.equals("lucene")
              ? key -> "FROM calls WHERE TEXT_MATCH('note:%s')".formatted(records.rareWord(key))
              : byNumber;
      index(track.spark(), kind);
      track.measureCold(kind + ": count", "SELECT count(*) " + from.apply(1));
      track.measureCold(kind + ": rows", "SELECT * " + from.apply(1));
      track.measure(kind + ": rows, again", "SELECT * " + from.apply(1));
      track.spark().execute("DROP INDEX i ON calls");
    }
  }
}
