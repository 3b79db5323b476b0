package io.carbyne.tags;

import io.carbyne.cli.console.Console;
import io.carbyne.format.CarbyneException;
import io.carbyne.hbase.local.LocalHBase;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.hadoop.hbase.HConstants;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Runs an HBase until the process is told to stop. */
@Command(
    name = "local",
    description = "Run a local HBase with the coprocessor, on 127.0.0.1.",
    footer = {"  carbyne tags local", "  carbyne tags local --dir /data/hbase --port 2182"})
final class LocalCommand implements Callable<Integer> {
  private static final int LAST_PORT = 65_535;

  private final Console console;

  @Option(names = "--dir", paramLabel = "DIR", description = "Its data (default: hbase-data).")
  Path folder = Path.of("hbase-data");

  @Option(
      names = "--port",
      paramLabel = "PORT",
      description = "ZooKeeper's port, or 0 for a free one (default: 2181).")
  int port = HConstants.DEFAULT_ZOOKEEPER_CLIENT_PORT;

  LocalCommand(Console console) {
    this.console = console;
  }

  @Override
  public Integer call() throws IOException {
    if (port < 0 || port > LAST_PORT) {
      throw CarbyneException.invalid("--port is %s. Give 0 to %s.", port, LAST_PORT);
    }
    console.tell("Starting HBase in %s...".formatted(folder));
    LocalHBase hbase = LocalHBase.start(folder, port, 1, Map.of());
    AtomicBoolean asked = new AtomicBoolean();
    Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(hbase, asked)));
    console.tell(
        "Warning: This HBase has no login, so any user of this machine can run code as you.");
    console.print(
        "HBase is ready, with its ZooKeeper at %s:%s. Ctrl-C stops it."
            .formatted(LocalHBase.LOOPBACK, hbase.port()));
    hbase.join();
    if (!asked.get()) {
      throw new IOException("HBase has stopped by itself. " + LocalHBase.HOW_TO_SEE_WHY);
    }
    return 0;
  }

  private void stop(LocalHBase hbase, AtomicBoolean asked) {
    asked.set(true);
    try {
      hbase.close();
    } catch (IOException e) {
      console.tell("Error: HBase did not stop cleanly: " + e.getMessage());
    }
  }
}
