package io.carbyne.bench;

import io.carbyne.cli.console.Console;
import io.carbyne.cli.race.CarbyneContender;
import io.carbyne.cli.race.Dataset;
import io.carbyne.cli.race.Tuning;
import io.carbyne.tpch.CsvTable;
import io.carbyne.tpch.Tpch;
import java.io.IOException;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "requests",
    description = "Requests, bytes and times on S3, against Parquet and Iceberg.")
final class RequestsCommand implements Callable<Integer> {
  private static final String ONE_ORDER = "SELECT * FROM lineitem WHERE l_orderkey = 32001";

  enum Part {
    STATEMENTS,
    SCANS,
    LOOKUP,
    CACHE
  }

  private final Console console;

  @Mixin final RaceOptions options = new RaceOptions(1, 5, Store.generated());

  @Mixin final PeerOptions peers = new PeerOptions(128, 20_000);

  @Option(
      names = "--only",
      split = ",",
      paramLabel = "PART",
      description = "Some of ${COMPLETION-CANDIDATES}. Default: all.")
  Set<Part> parts = EnumSet.allOf(Part.class);

  @Option(
      names = "--calls",
      paramLabel = "N",
      description = "The rows of the look-up's table at scale 1. Default: ${DEFAULT-VALUE}.")
  long calls = 2_000_000;

  @Option(names = "--minio", paramLabel = "PROGRAM", description = "Default: minio on the PATH.")
  String minio = "minio";

  @Option(names = "--delay-ms", paramLabel = "N", description = "Hold each request back so long.")
  int delayMillis;

  RequestsCommand(Console console) {
    this.console = console;
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    options.allowOnly(Store.generated());
    if (delayMillis < 0) {
      throw new IllegalArgumentException("Give a --delay-ms of 0 or more.");
    }
    Dataset dataset =
        new Dataset("requests", options.csvFolder(), List.of(Tpch.table("lineitem")), Tuning.SCANS);
    if (!parts.equals(Set.of(Part.LOOKUP))) {
      dataset.generateMissingCsv(options.scale);
    }
    Duration delay = Duration.ofMillis(delayMillis);
    try (S3RequestCounter server = new S3RequestCounter(console, options, minio)) {
      S3Races races = new S3Races(console, options, server, delay);
      if (parts.contains(Part.STATEMENTS)) {
        server.delayRequests(delay);
        countStatements(server, dataset);
      }
      if (parts.contains(Part.SCANS)) {
        races.scans(dataset);
      }
      if (parts.contains(Part.LOOKUP)) {
        races.lookUps(
            new CallRecords(Math.max(1, (long) (calls * options.scale))),
            peers.tuning(List.of(), List.of("caller")));
      }
      if (parts.contains(Part.CACHE)) {
        races.cache(dataset);
      }
    }
    return 0;
  }

  private static void countStatements(S3RequestCounter track, Dataset dataset) {
    CsvTable table = dataset.tables().get(0);
    track.measure(
        "CREATE TABLE", "CREATE TABLE lineitem (%s) USING carbyne".formatted(table.columnDdl()));
    track.measure("LOAD DATA", CarbyneContender.loadStatement(dataset, table, table.name()));
    // The log holds the count, so this query does nothing but find the table's newest version.
    track.measureCold("Finding the table, cold", "SELECT count(*) FROM lineitem");
    track.measure("Finding the table, warm", "SELECT count(*) FROM lineitem");
    track.measureCold("One order, new session", ONE_ORDER);
    track.measure("One order", ONE_ORDER);
    track.measure(
        "INSERT one row",
        "INSERT INTO lineitem VALUES (1, 1, 1, 9, 1, 1, 0, 0, 'N', 'O', '1998-01-01', '1998-01-01', '1998-01-01', 'NONE', 'AIR', '')");
    track.measure("DELETE one order", "DELETE FROM lineitem WHERE l_orderkey = 32001");
    track.measure("UPDATE one order", "UPDATE lineitem SET l_tax = 0 WHERE l_orderkey = 32002");
    track.measure("DELETE 1%", "DELETE FROM lineitem WHERE l_partkey % 100 = 0");
    track.measure("Q6 after that", Tpch.query(6).sql());
    track.measure("COMPACT 'MAJOR'", "ALTER TABLE lineitem COMPACT 'MAJOR'");
    track.measure("CLEAN FILES", "CLEAN FILES FOR TABLE lineitem OPTIONS ('force'='true')");
  }
}
