package io.carbyne.cli.files;

import io.carbyne.cli.console.ByteSize;
import io.carbyne.cli.console.Console;
import io.carbyne.cli.console.Failure;
import io.carbyne.core.connect.Catalog;
import io.carbyne.core.connect.WarehouseMaintenance;
import io.carbyne.core.meta.MaintenanceResult;
import io.carbyne.format.CarbyneException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** Maintains the tables of a warehouse, once or until it is stopped. */
@Command(
    name = "maintain",
    description = "Compact, index and clean the tables of a warehouse, or one table.",
    footer = {
      "  carbyne maintain spark-warehouse",
      "  carbyne maintain s3a://lake/warehouse --every 10m"
    })
public final class MaintainCommand implements Callable<Integer> {
  private final Console console;

  @Mixin final Place folder = new Place();

  @Option(
      names = "--every",
      paramLabel = "TIME",
      converter = Pause.class,
      description = "Keep running, with this pause between rounds, as in 30s, 10m or 1h.")
  @Nullable Duration pause;

  private int tables;
  private int failed;

  public MaintainCommand(Console console) {
    this.console = console;
  }

  /** Parses the value of {@code --every}. */
  static final class Pause implements ITypeConverter<Duration> {
    @Override
    public Duration convert(String text) {
      if (!text.matches("(?i)[1-9][0-9]{0,5}[smh]")) {
        throw new TypeConversionException(
            "'%s' is no pause. Write it as in 30s, 10m or 1h.".formatted(text));
      }
      return Duration.parse("PT" + text);
    }
  }

  @Override
  public Integer call() throws InterruptedException {
    WarehouseMaintenance maintenance =
        new WarehouseMaintenance(new Catalog(), folder.asFolder(), folder::folderAt);
    // The first round may end the command, so that a wrong path does not fail for ever.
    maintenance.run(this::print);
    if (tables == 0) {
      console.tell("%s has no Carbyne tables.".formatted(folder));
    }
    while (pause != null) {
      Thread.sleep(pause.toMillis());
      try {
        maintenance.run(this::print);
      } catch (CarbyneException e) {
        console.tell("Error: " + new Failure(e).message());
      }
    }
    return failed == 0 ? 0 : 1;
  }

  private void print(WarehouseMaintenance.Report report) {
    tables++;
    MaintenanceResult result = report.result();
    List<String> done = new ArrayList<>();
    if (report.purged()) {
      done.add("purged, since its retention after the drop has ended");
    }
    if (result.rowsExpired() > 0) {
      done.add("expired %s rows".formatted(result.rowsExpired()));
    }
    if (result.filesCompacted() > 0) {
      done.add("compacted %s files".formatted(result.filesCompacted()));
    }
    if (result.indexesCompleted() > 0) {
      done.add("completed %s indexes and pre-aggregates".formatted(result.indexesCompleted()));
    }
    if (result.filesDeleted() > 0) {
      done.add(
          "deleted %s files of %s"
              .formatted(result.filesDeleted(), new ByteSize(result.bytesDeleted())));
    }
    if (!done.isEmpty()) {
      console.print(report.name() + ": " + String.join(", ", done));
    } else if (pause == null && result.failures().isEmpty()) {
      console.print(
          report.name()
              + ": "
              + result.skipped().map(why -> "skipped, since " + why).orElse("nothing to do"));
    }
    for (Throwable failure : result.failures()) {
      failed++;
      console.tell("Error: %s: %s".formatted(report.name(), new Failure(failure).message()));
    }
  }
}
