package io.carbyne.cli.files;

import io.carbyne.cli.console.Console;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** Shows the layout of a data file or a table, and the size and encodings of each column. */
@Command(
    name = "inspect",
    description = "Show the layout of a data file or a table, and its encodings.",
    footer = {
      "  carbyne inspect spark-warehouse/sales",
      "  carbyne inspect hdfs://namenode/warehouse/sales"
    })
public final class InspectCommand implements Callable<Integer> {
  private final Console console;

  @Mixin final Place path = new Place();

  public InspectCommand(Console console) {
    this.console = console;
  }

  @Override
  public Integer call() throws IOException {
    Source source = Source.open(path);
    ColumnTotals totals = new ColumnTotals(source.schema());
    source.describe(console, totals);
    console.print("");
    totals.print(console.out());
    return 0;
  }
}
