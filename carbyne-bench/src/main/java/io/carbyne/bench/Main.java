package io.carbyne.bench;

import io.carbyne.cli.console.Console;
import io.carbyne.cli.console.Program;
import java.util.List;

/** The entry point of {@code carbyne bench}. */
public final class Main {
  private Main() {}

  public static void main(String[] arguments) {
    System.exit(run(Console.ofProcess(), arguments));
  }

  static int run(Console console, String... arguments) {
    List<Object> commands =
        List.of(
            new TpchCommand(console),
            new TpcdsCommand(console),
            new PageViewsCommand(console),
            new LoadCommand(console),
            new SortedCommand(console),
            new ClusteringCommand(console),
            new LookupCommand(console),
            new SdkCommand(console),
            new AggregatesCommand(console),
            new CallsCommand(console),
            new IndexesCommand(console),
            new AudiencesCommand(console),
            new ChangesCommand(console),
            new UpsertsCommand(console),
            new WritersCommand(console),
            new RequestsCommand(console),
            new StreamCommand(console),
            new SoakCommand(console),
            new SizesCommand(console),
            new DecodeCommand(console),
            new MetadataCommand(console),
            new WideCommand(console),
            new DayCommand(console),
            new ClusterCommand(console),
            new KernelsCommand());
    String description = "Race Carbyne against Parquet, Comet, Iceberg, Delta, Paimon and DuckDB.";
    return new Program("carbyne bench", description, commands).run(console, arguments);
  }
}
