package io.carbyne.bench;

import io.carbyne.cli.console.ByteSize;
import io.carbyne.cli.console.Console;
import io.carbyne.cli.race.Folder;
import io.carbyne.cli.race.RaceSpark;
import io.carbyne.cli.race.Scoreboard;
import io.carbyne.core.catalog.Tables;
import io.carbyne.core.txn.Table;
import io.carbyne.format.file.ScanMetrics;
import io.carbyne.format.filter.Filter;
import io.carbyne.format.filter.Operator;
import io.carbyne.format.storage.LocalStorage;
import io.carbyne.format.type.Schema;
import io.carbyne.format.type.Value;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "clustering",
    description =
        "A filter on each of three columns of a clustered table, a sorted one and sorted Parquet: 20 million rows at scale 1.")
final class ClusteringCommand implements Callable<Integer> {
  private static final long ROWS_AT_SCALE_ONE = 20_000_000;
  private static final int VALUES = 10_000;
  private static final int STRIDE = 6173;
  private static final String SITE = "https://example.org/catalog/items/";
  private static final String LINE = "%-24s%12s%12s%12s";
  private static final String ORDER = "shop, url, ticket";

  /** A skewed number, a string with a long common prefix, and a wide number with nulls. */
  private static final String ROWS =
      """
      SELECT int(pow(pmod(hash(id, 1), 1000000) / 1e6, 3) * %1$s) AS shop, concat('%2$s', pmod(hash(id, 2), %1$s)) AS url,
        if(id %% 20 = 0, NULL, shiftleft(bigint(pmod(hash(id, 3), %1$s)), 40)) AS ticket, pmod(hash(id, 4), 100000) AS price
      FROM range(%3$s)""";

  /** A column, and the value that each round looks for. */
  private record Probe(String column, IntFunction<Value> value) {}

  private static final List<Probe> PROBES =
      List.of(
          new Probe("shop", round -> Value.of(number(round))),
          new Probe("url", round -> Value.of(SITE + number(round))),
          new Probe("ticket", round -> Value.of(number(round) << 40)));

  private final Console console;

  @Mixin final RaceOptions options = new RaceOptions(10, 21);

  ClusteringCommand(Console console) {
    this.console = console;
  }

  private static long number(int round) {
    return (round + 1L) * STRIDE % VALUES;
  }

  @Override
  public Integer call() {
    RaceSpark spark = options.startSpark(console);
    spark.execute("USE spark_catalog.default");
    Path warehouse = spark.warehouse();
    String rows = ROWS.formatted(VALUES, SITE, (long) (ROWS_AT_SCALE_ONE * options.scale));
    List<String> tables = List.of("clustered", "sorted", "peer");
    // A run that was killed leaves its tables.
    tables.forEach(name -> new Folder(warehouse.resolve(name)).delete());
    List<String> layouts =
        List.of(
            "carbyne CLUSTER BY (%s) AS %s".formatted(ORDER, rows),
            "carbyne TBLPROPERTIES ('SORT_COLUMNS'='%s') AS %s".formatted(ORDER, rows),
            "parquet OPTIONS ('compression'='zstd') AS %s SORT BY %s".formatted(rows, ORDER));
    print("", Stream.of("Clustered", "Sorted", "Parquet"));
    print(
        "Load",
        IntStream.range(0, tables.size())
            .mapToObj(
                i -> {
                  long start = System.nanoTime();
                  spark.execute(
                      "CREATE TABLE %s USING %s".formatted(tables.get(i), layouts.get(i)));
                  return Scoreboard.millis((System.nanoTime() - start) / 1e9);
                }));
    print(
        "Size",
        tables.stream()
            .map(
                name ->
                    new ByteSize(new Folder(warehouse.resolve(name)).sizeInBytes()).toString()));
    for (Probe probe : PROBES) {
      if (tables.stream().map(name -> spark.query(query(name, probe, 0))).distinct().count() > 1) {
        throw new IllegalStateException("The tables disagree on " + probe.column);
      }
      print(
          "Pages read, by " + probe.column,
          Stream.concat(
              tables.stream()
                  .limit(2)
                  .map(
                      name ->
                          shareOfPages(
                              new Tables().at(LocalStorage.at(warehouse.resolve(name))), probe)),
              Stream.of("")));
      print(
          "Time, by " + probe.column,
          options
              .turns()
              .medians(
                  tables.stream()
                      .<IntConsumer>map(name -> round -> spark.query(query(name, probe, round)))
                      .toList())
              .stream()
              .map(Scoreboard::millis));
    }
    tables.forEach(name -> spark.execute("DROP TABLE %s PURGE".formatted(name)));
    return 0;
  }

  private void print(String label, Stream<String> cells) {
    console.print(LINE.formatted(Stream.concat(Stream.of(label), cells).toArray()).stripTrailing());
  }

  private static String query(String table, Probe probe, int round) {
    return "SELECT count(*), sum(price) FROM %s WHERE %s = %s"
        .formatted(table, probe.column, probe.value.apply(round));
  }

  /** The mean over the rounds of the pages that statistics do not rule out, as a share of all. */
  private String shareOfPages(Table table, Probe probe) {
    int column = table.snapshot().definition().column(probe.column).id();
    double read =
        IntStream.range(0, options.rounds)
            .mapToLong(
                round ->
                    pagesRead(
                        table,
                        new Filter.Compare(column, Operator.EQUAL, probe.value.apply(round))))
            .average()
            .orElseThrow();
    return String.format(
        Locale.ROOT, "%.1f%%", 100 * read / (double) pagesRead(table, Filter.alwaysTrue()));
  }

  private static long pagesRead(Table table, Filter filter) {
    Schema price = Schema.of(table.snapshot().definition().column("price"));
    ScanMetrics metrics = new ScanMetrics();
    table
        .reader()
        .scan(table.snapshot())
        .where(filter)
        .splits(price, 1)
        .forEach(split -> split.open(metrics).forEach(batch -> {}));
    return metrics.pagesRead();
  }
}
