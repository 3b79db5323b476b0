package io.carbyne.bench;

import io.carbyne.cli.console.Console;
import io.carbyne.cli.race.Contender;
import io.carbyne.cli.race.Dataset;
import io.carbyne.cli.race.Folder;
import io.carbyne.cli.race.QueryWorkload;
import io.carbyne.cli.race.RaceSpark;
import io.carbyne.cli.race.Times;
import io.carbyne.cli.race.Tuning;
import io.carbyne.cli.race.Workload;
import io.carbyne.tpch.Answer;
import io.carbyne.tpch.Tpch;
import io.carbyne.tpch.TpchQuery;
import io.carbyne.tpch.TpchTable;
import java.io.IOException;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "aggregates",
    description = "Aggregates of lineitem, in the scan and from a pre-aggregate.")
final class AggregatesCommand implements Callable<Integer> {
  private static final String NAME = "pricing";
  private static final String PRE_AGGREGATE =
      """
      CREATE DATAMAP IF NOT EXISTS pricing ON TABLE lineitem USING 'preaggregate' AS
      SELECT l_shipdate, l_returnflag, l_linestatus, avg(l_quantity), avg(l_extendedprice), avg(l_discount),
        sum(l_extendedprice * (1 - l_discount)), sum(l_extendedprice * (1 - l_discount) * (1 + l_tax))
      FROM lineitem GROUP BY l_shipdate, l_returnflag, l_linestatus""";

  enum Question {
    Q1,
    Q6,
    COUNT,
    ORDERS,
    UNIQUE,
    STORED
  }

  private final Console console;
  @Mixin final RaceOptions options = new RaceOptions(3, 5);

  @Option(
      names = "--questions",
      split = ",",
      paramLabel = "NAME",
      description = "Some of ${COMPLETION-CANDIDATES}. Default: all.")
  Set<Question> questions = EnumSet.allOf(Question.class);

  @Option(
      names = "--load",
      description = "Time Carbyne's load with and without the pre-aggregate instead.")
  boolean load;

  @Option(
      names = "--deletes",
      description = "Time Carbyne's small deletes with and without a pre-aggregate instead.")
  boolean deletes;

  @Option(
      names = "--gain",
      split = ",",
      arity = "0..1",
      paramLabel = "N",
      description =
          "Time Carbyne with and without aggregation in its scan instead, on these queries of TPC-H too; all, if none is named.")
  @Nullable List<Integer> gain;

  AggregatesCommand(Console console) {
    this.console = console;
  }

  @Override
  public Integer call() throws IOException {
    if (load) {
      timeLoads();
      return 0;
    } else if (deletes) {
      new SmallDeletes(console, options).print();
      return 0;
    }
    if (gain != null) {
      options.stores = EnumSet.of(Store.CARBYNE);
    }
    // The tables are those of the TPC-H race, so that they are loaded once.
    try (Track track =
        new Track(
            console,
            options,
            new Dataset("tpch", options.csvFolder(), Tpch.tables(), Tuning.SCANS))) {
      List<Workload> workloads = questions.stream().map(AggregatesCommand::workload).toList();
      if (gain == null) {
        track.raceQueries(workloads);
      } else {
        printGain(track, workloads, gain);
      }
    }
    return 0;
  }

  private void printGain(Track track, List<Workload> workloads, List<Integer> numbers)
      throws IOException {
    Stream<TpchQuery> tpch =
        numbers.isEmpty() ? Tpch.queries().stream() : numbers.stream().map(Tpch::query);
    List<QueryWorkload> queries =
        Stream.concat(
                workloads.stream()
                    .filter(QueryWorkload.class::isInstance)
                    .map(QueryWorkload.class::cast),
                tpch.map(query -> new QueryWorkload(query.toString(), round -> query.sql())))
            .toList();
    track.begin();
    new AggregationGain(console, options, track.contenders().iterator().next()).print(queries);
  }

  private static Workload workload(Question question) {
    return switch (question) {
      case Q1 -> new QueryWorkload("Q1", AggregatesCommand::pricing);
      case Q6 -> new QueryWorkload("Q6", round -> Tpch.query(6).sql());
      case COUNT ->
          new QueryWorkload("count(l_suppkey)", round -> "SELECT count(l_suppkey) FROM lineitem");
      case ORDERS ->
          new QueryWorkload(
              "A group for each order",
              round ->
                  "SELECT stddev(q) FROM (SELECT sum(l_quantity) AS q FROM lineitem GROUP BY l_orderkey)");
      case UNIQUE ->
          new QueryWorkload(
              "A group for each row",
              round ->
                  "SELECT max(n) FROM (SELECT count(*) AS n FROM lineitem GROUP BY l_partkey, l_shipdate)");
      case STORED ->
          new WithPreAggregate(new QueryWorkload("Q1, pre-aggregated", AggregatesCommand::pricing));
    };
  }

  /** Q1 with a cut-off date that changes each round, within the range that TPC-H allows. */
  private static String pricing(int round) {
    LocalDate cutOff = LocalDate.of(1998, 12, 1).minusDays(60 + round * 7L % 61);
    return Tpch.query(1)
        .sql()
        .replaceFirst(
            "(?s)l_shipdate <=.*?(?i:GROUP BY)", "l_shipdate <= DATE '" + cutOff + "' GROUP BY");
  }

  /** Carbyne has the pre-aggregate only while this runs, since other races share the table. */
  private record WithPreAggregate(Workload query) implements Workload {
    @Override
    public String name() {
      return query.name();
    }

    @Override
    public void prepare(Contender contender) {
      query.prepare(contender);
      if (contender.role() == Contender.Role.CARBYNE) {
        contender.query(PRE_AGGREGATE);
      }
    }

    @Override
    public Supplier<Answer> run(Contender contender, int round) {
      Supplier<Answer> answer = query.run(contender, round);
      return () -> {
        if (contender.role() == Contender.Role.CARBYNE) {
          contender.query("DROP DATAMAP " + NAME + " ON TABLE lineitem");
        }
        return answer.get();
      };
    }
  }

  private void timeLoads() {
    TpchTable table = Tpch.table("lineitem");
    Dataset dataset = new Dataset("loads", options.csvFolder(), List.of(table), Tuning.SCANS);
    dataset.generateMissingCsv(options.scale);
    Folder warehouse = new Folder(options.folderOfScale().resolve("aggregates"));
    warehouse.delete();
    RaceSpark spark =
        new RaceSpark(RaceSpark.configure(warehouse.path(), options.settings).start(console));
    double[][] seconds = new double[2][options.rounds];
    for (int round = -options.warmUps; round < options.rounds; round++) {
      for (int kept = 0; kept < 2; kept++) {
        spark.execute("CREATE TABLE lineitem (%s) USING carbyne".formatted(table.columnDdl()));
        if (kept == 1) {
          spark.execute(PRE_AGGREGATE);
        }
        long start = System.nanoTime();
        spark.execute(
            "LOAD DATA INPATH '%s' INTO TABLE lineitem"
                .formatted(dataset.csvFile(table).toString().replace("'", "\\'")));
        seconds[kept][Math.max(0, round)] = (System.nanoTime() - start) / 1e9;
        spark.execute("DROP TABLE lineitem PURGE");
      }
    }
    warehouse.delete();
    double[] medians =
        Arrays.stream(seconds)
            .mapToDouble(times -> new Times(Arrays.stream(times).boxed().toList()).median())
            .toArray();
    console.print(
        String.format(
            Locale.ROOT,
            "Load: %.2f s; with the pre-aggregate: %.2f s (%+.1f%%)",
            medians[0],
            medians[1],
            100 * (medians[1] / medians[0] - 1)));
  }
}
