package io.carbyne.cli.files;

import io.carbyne.cli.console.Console;
import io.carbyne.core.meta.RepairResult;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Brings a table with a damaged log back to its last whole version, and says what is lost. */
@Command(
    name = "repair",
    description = "Bring a table with a damaged log back to its last whole version.",
    footer = {"  carbyne repair spark-warehouse/sales --dry-run"})
public final class RepairCommand implements Callable<Integer> {
  private final Console console;
  @Mixin final Place folder = new Place();

  @Option(names = "--dry-run", description = "Only say what would be done.")
  boolean dryRun;

  public RepairCommand(Console console) {
    this.console = console;
  }

  @Override
  public Integer call() throws IOException {
    RepairResult result = TableSource.existing(folder).repair(dryRun);
    if (result.recovered().isEmpty() && result.lost().isEmpty()) {
      console.print(
          "The newest version, %s, is whole, so nothing was changed. carbyne verify checks the older versions and the data."
              .formatted(result.version()));
      return 0;
    }
    for (long version : result.recovered()) {
      console.print(
          "Version %s: its entry %s put back from a copy in the log."
              .formatted(version, dryRun ? "would be" : "was"));
    }
    console.print(result.lost().isEmpty() ? "No commit is lost." : "These commits are lost:");
    for (String commit : result.lost()) {
      console.print("  " + commit);
    }
    console.print(
        "The table %s the rows of version %s."
            .formatted(dryRun ? "would have" : "has", result.version()));
    if (!result.setAside().isEmpty()) {
      console.print(
          "Nothing was deleted. The log files that were taken out of use are in "
              + result.setAside());
    }
    if (!result.writes().isEmpty()) {
      console.print(
          "These folders may hold lost rows, which carbyne cat can read until a clean-up deletes them:");
      for (String write : result.writes()) {
        console.print("  " + write);
      }
    }
    return 0;
  }
}
