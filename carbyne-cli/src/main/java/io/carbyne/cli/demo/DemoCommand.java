package io.carbyne.cli.demo;

import io.carbyne.cli.console.Console;
import io.carbyne.cli.race.Folder;
import io.carbyne.cli.race.RaceSpark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Runs the demo in a temporary folder. */
@Command(
    name = "demo",
    description = "Race Carbyne against Parquet on TPC-H data, in a minute.",
    footer = {"  carbyne demo", "  carbyne demo --scale 1"})
public final class DemoCommand implements Callable<Integer> {
  private final Console console;

  @Option(
      names = "--scale",
      paramLabel = "N",
      description = "The TPC-H scale; 1 is about 1 GB of CSV. Default: ${DEFAULT-VALUE}.")
  double scale = 0.1;

  public DemoCommand(Console console) {
    this.console = console;
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    Path folder = Files.createTempDirectory("carbyne-demo");
    // A shutdown hook deletes the folder even after Ctrl-C.
    Runtime.getRuntime().addShutdownHook(new Thread(new Folder(folder)::delete));
    Demo demo = new Demo(console, folder, scale);
    demo.generate();
    RaceSpark spark =
        new RaceSpark(RaceSpark.configure(folder.resolve("warehouse"), Map.of()).start(console));
    demo.race(spark);
    new LiveRows(console, spark, folder.resolve("arrivals")).show();
    return 0;
  }
}
