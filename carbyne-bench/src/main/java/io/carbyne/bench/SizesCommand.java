package io.carbyne.bench;

import io.carbyne.cli.console.Console;
import io.carbyne.cli.race.Contender;
import io.carbyne.cli.race.QueryWorkload;
import io.carbyne.cli.race.RaceSpark;
import io.carbyne.cli.race.Scoreboard;
import io.carbyne.cli.race.Tuning;
import io.carbyne.cli.race.Workload;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "sizes",
    description = "Size on disk of call records and of log lines: 2 million of each at scale 1.")
final class SizesCommand implements Callable<Integer> {
  private static final long ROWS_PER_SCALE = 2_000_000;

  private final Console console;

  @Mixin final RaceOptions options = new RaceOptions(0, 1, Store.generated());

  SizesCommand(Console console) {
    this.console = console;
  }

  @Override
  public Integer call() throws IOException {
    options.allowOnly(Store.generated());
    long rows = Math.max(1, (long) (ROWS_PER_SCALE * options.scale));
    RaceSpark spark = options.startSpark(console);
    race(spark, "calls", CallRecords.COLUMNS, new CallRecords(rows).select(0, rows));
    race(spark, "logs", LogLines.COLUMNS, new LogLines(rows).select());
    console.clearStatus();
    return 0;
  }

  private void race(RaceSpark spark, String table, String columns, String rows) throws IOException {
    List<Contender> contenders = new ArrayList<>();
    for (Store store : List.of(Store.CARBYNE, Store.PARQUET, Store.ICEBERG)) {
      if (options.stores.contains(store)) {
        OneTable contender =
            new OneTable(store, spark, table, columns, rows, Tuning.SCANS, options.folderOfScale());
        contender.loadUnlessKept(options.reloads(store), console);
        contenders.add(contender);
      }
    }
    Scoreboard scoreboard = new Scoreboard(contenders, console::print);
    scoreboard.printHeader();
    Workload hash =
        new QueryWorkload("A hash of all " + table, round -> "SELECT sum(hash(*)) FROM " + table);
    scoreboard.printTimes(hash.name(), options.race(contenders, console).run(hash));
    scoreboard.printSizes();
  }

  /** A table with every store's defaults, and no index. */
  private record OneTable(
      Store store,
      RaceSpark spark,
      String table,
      String columns,
      String rows,
      Tuning tuning,
      Path root)
      implements GeneratedContender {
    @Override
    public String database() {
      return "size_%s_%s".formatted(table, store);
    }

    @Override
    public void load() {
      use();
      spark.execute("INSERT INTO %s %s".formatted(table, rows));
    }

    @Override
    public void use() {
      useDatabase();
      if (!spark.session().catalog().tableExists(table)) {
        create(table, columns, Map.of(), List.of());
      }
    }
  }
}
