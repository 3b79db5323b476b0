package io.carbyne.cli.files;

import io.carbyne.cli.console.ByteSize;
import io.carbyne.cli.console.Console;
import io.carbyne.cli.console.Progress;
import io.carbyne.core.connect.TableHandle;
import io.carbyne.core.meta.Segment;
import io.carbyne.core.meta.VerifyResult;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** Checks a table for damage, and names the damaged segments. */
@Command(
    name = "verify",
    description = "Check a table's log, files and checksums.",
    footer = {
      "  carbyne verify spark-warehouse/sales",
      "  carbyne verify s3a://lake/sales --conf fs.s3a.endpoint.region=eu-west-1"
    })
public final class VerifyCommand implements Callable<Integer> {
  private final Console console;

  @Mixin final Place folder = new Place();

  public VerifyCommand(Console console) {
    this.console = console;
  }

  @Override
  public Integer call() throws IOException {
    TableHandle table = TableSource.existing(folder);
    VerifyResult report = Progress.during(console, () -> "Verifying", table.maintenance()::verify);
    if (report.problems().isEmpty()) {
      console.print(
          "The log and %s files of %s are sound."
              .formatted(report.files(), new ByteSize(report.bytes())));
      return 0;
    }
    for (VerifyResult.Problem problem : report.problems()) {
      console.print(
          problem.segment().map(VerifyCommand::name).orElse("The log") + ": " + problem.message());
    }
    throw new CarbyneException(
        ErrorCode.CORRUPT,
        "%s is damaged. Restore the files above from a copy, or delete their segments."
            .formatted(folder));
  }

  private static String name(Segment segment) {
    return "Segment "
        + segment.id()
        + (segment.isLive()
            ? ""
            : segment.status() == Segment.Status.COMPACTED ? " (compacted)" : " (deleted)");
  }
}
