package io.carbyne.bench;

import io.carbyne.bench.S3Contender.Source;
import io.carbyne.cli.console.ByteSize;
import io.carbyne.cli.console.Console;
import io.carbyne.cli.race.Contender;
import io.carbyne.cli.race.Dataset;
import io.carbyne.cli.race.Folder;
import io.carbyne.cli.race.QueryWorkload;
import io.carbyne.cli.race.Scoreboard;
import io.carbyne.cli.race.Tuning;
import io.carbyne.cli.race.Workload;
import io.carbyne.hadoop.testing.Traffic;
import io.carbyne.tpch.Answer;
import io.carbyne.tpch.CsvTable;
import io.carbyne.tpch.Tpch;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/** Times queries on tables in MinIO, and prints the requests and bytes of each one's last round. */
record S3Races(Console console, RaceOptions options, S3RequestCounter server, Duration delay) {
  static final String EVERY_COLUMN = "SELECT sum(hash(*)) FROM lineitem";

  void scans(Dataset dataset) throws IOException {
    race(onS3(lineitem(dataset)), scanQueries());
  }

  /** The ratio is the time on local files over the time with the cache. */
  void cache(Dataset dataset) throws IOException {
    new Folder(server.folder().resolve("cache")).delete();
    List<S3Contender> contenders =
        List.of(
            enter(Store.CARBYNE, Source.CACHE, lineitem(dataset)),
            enter(Store.CARBYNE, Source.LOCAL, lineitem(dataset)));
    race(contenders, scanQueries());
  }

  /** Each round looks up another number, in a new session. */
  void lookUps(CallRecords records, Tuning tuning) throws IOException {
    S3Contender.Table calls =
        new S3Contender.Table(
            "calls",
            "calls_%s_%s_%s"
                .formatted(records.rowCount(), tuning.rowGroupBytes() >> 20, tuning.pageRows()),
            CallRecords.COLUMNS,
            tuning,
            spark -> spark.execute("INSERT INTO calls " + records.select(0, records.rowCount())));
    Workload query =
        new QueryWorkload(
            "A cold look-up",
            round ->
                "SELECT * FROM calls WHERE caller = '%s'"
                    .formatted(records.number(1 + 7919L * round)));
    race(onS3(calls), List.of(new Cold(query)));
  }

  private record Cold(Workload query) implements Workload {
    @Override
    public String name() {
      return query.name();
    }

    @Override
    public void prepare(Contender contender) {
      ((S3Contender) contender).forget();
      query.prepare(contender);
    }

    @Override
    public Supplier<Answer> run(Contender contender, int round) {
      return query.run(contender, round);
    }
  }

  private static List<Workload> scanQueries() {
    return List.of(
        new QueryWorkload("Every column", round -> EVERY_COLUMN),
        new QueryWorkload("Q1", round -> Tpch.query(1).sql()),
        new QueryWorkload("Q6", round -> Tpch.query(6).sql()));
  }

  private static S3Contender.Table lineitem(Dataset dataset) {
    CsvTable table = dataset.tables().get(0);
    return new S3Contender.Table(
        table.name(),
        table.name(),
        table.columnDdl(),
        dataset.tuning(),
        spark -> spark.readCsv(dataset, table).write().insertInto(table.name()));
  }

  private List<S3Contender> onS3(S3Contender.Table table) throws IOException {
    List<S3Contender> contenders = new ArrayList<>();
    for (Store store : options.stores) {
      contenders.add(enter(store, Source.S3, table));
    }
    return contenders;
  }

  private S3Contender enter(Store store, Source source, S3Contender.Table table)
      throws IOException {
    server.delayRequests(Duration.ZERO);
    return new S3Contender(server, store, source, table).loaded(options.reloads(store), console);
  }

  private void race(List<S3Contender> contenders, List<Workload> workloads) {
    server.delayRequests(delay);
    List<Contender> lanes = List.copyOf(contenders);
    Scoreboard scoreboard = new Scoreboard(lanes, console::print);
    scoreboard.printHeader();
    for (Workload workload : workloads) {
      contenders.forEach(contender -> warmUp(workload, contender));
      scoreboard.printTimes(workload.name(), options.race(lanes, console).run(workload));
      print("requests", contenders, traffic -> traffic.requests().size());
      print("received", contenders, traffic -> new ByteSize(traffic.bytesReceived()));
      if (Boolean.getBoolean("carbyne.trace")) {
        contenders.get(0).lastTraffic().requests().forEach(console::tell);
      }
    }
  }

  private void print(String label, List<S3Contender> contenders, Function<Traffic, Object> cell) {
    StringBuilder line = new StringBuilder("  %-24s".formatted(label));
    contenders.forEach(each -> line.append("%11s".formatted(cell.apply(each.lastTraffic()))));
    console.print(line.toString());
  }

  /** Runs a query for a fixed time, since a few rounds give the JIT too little of a quick one. */
  private void warmUp(Workload workload, Contender contender) {
    server.delayRequests(Duration.ZERO);
    options.warmUp(workload, contender);
    server.delayRequests(delay);
  }
}
