package io.carbyne.cli.serve;

import io.carbyne.cli.console.Console;
import io.carbyne.cli.spark.SparkOptions;
import io.carbyne.format.CarbyneException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/**
 * Starts the server in a separate process, reports when it is listening, and exits when it does.
 */
@Command(
    name = "serve",
    sortOptions = false,
    description = "Serve SQL to JDBC clients, on a Spark 4.1 distribution.",
    footer = {
      "  carbyne serve --spark-home /opt/spark --warehouse /data/warehouse",
      "  carbyne serve --connect-port 15002 --conf spark.driver.memory=8g"
    })
public final class ServeCommand implements Callable<Integer> {
  private static final int SECONDS_TO_STOP = 30;

  private final Console console;

  @Option(
      names = "--spark-home",
      paramLabel = "DIR",
      defaultValue = "${env:SPARK_HOME}",
      description = "Spark's folder. Default: SPARK_HOME.")
  @Nullable Path sparkHome;

  @Mixin final SparkOptions sparkOptions = new SparkOptions();

  @Option(
      names = "--host",
      paramLabel = "ADDRESS",
      description = "Where to listen. Any but loopback needs TLS. Default: ${DEFAULT-VALUE}.")
  String host = ServerSettings.LOOPBACK;

  @Option(
      names = "--port",
      paramLabel = "N",
      description = "The port for JDBC. Default: ${DEFAULT-VALUE}.")
  int port = 10_000;

  @Option(
      names = "--connect-port",
      paramLabel = "N",
      description = "Also serve Spark Connect, on loopback.")
  @Nullable Integer connectPort;

  @Mixin final AccessOptions accessOptions = new AccessOptions();

  @Option(
      names = "--conf",
      paramLabel = "K=V",
      description = "A setting of Spark's, or one that starts with hive.")
  Map<String, String> settings = new LinkedHashMap<>();

  @Option(
      names = "--bundle",
      paramLabel = "JAR",
      defaultValue = "${sys:carbyne.bundle}",
      description = "Carbyne's jar for Spark. Default: the one that comes with this command.")
  @Nullable Path bundle;

  public ServeCommand(Console console) {
    this.console = console;
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    InetSocketAddress address = Ports.address(host, port);
    List<InetSocketAddress> wanted =
        connectPort == null
            ? List.of(address)
            : List.of(address, Ports.address(ServerSettings.LOOPBACK, connectPort));
    SparkHome spark = SparkHome.at(sparkHome);
    UserSettings user = new UserSettings(settings, spark.settings());
    Access access = new Access(accessOptions, user, address, connectPort != null);
    ProcessBuilder command =
        new ServerSettings(
                address, connectPort, sparkOptions.master(), sparkOptions.warehouse(), user, access)
            .command(spark, bundleJar());
    Ports.requireFree(wanted);

    try (Socket unused = connectPort == null ? null : Ports.reserveOnIpv6(connectPort)) {
      access.putSecretsIn(command.environment());
      return run(command, wanted, () -> announce(spark, access));
    }
  }

  private static int run(
      ProcessBuilder command, List<InetSocketAddress> wanted, Runnable onceListening)
      throws IOException, InterruptedException {
    Process server = command.inheritIO().start();
    Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(server)));
    try {
      while (!wanted.stream().allMatch(Ports::listens)) {
        if (server.waitFor(250, TimeUnit.MILLISECONDS)) {
          throw CarbyneException.invalid("Spark ended before it listened. Its messages are above.");
        }
      }
      onceListening.run();
      return server.waitFor();
    } finally {
      stop(server);
    }
  }

  private void announce(SparkHome spark, Access access) {
    String url = access.jdbcUrl(host, port);
    // Python's client sends a token without TLS only to a host of this name.
    String connect = connectPort == null ? "" : " and sc://localhost:" + connectPort;
    console.print("Listening at " + url + connect);
    console.tell(String.join("\n", access.instructions(spark.beelineScript(), url)));
  }

  private Path bundleJar() {
    if (bundle == null || !Files.isRegularFile(bundle)) {
      throw CarbyneException.invalid(
          "The bundle was not found. Point --bundle at carbyne-spark-bundle's jar.");
    }
    return bundle.toAbsolutePath();
  }

  private static void stop(Process server) {
    server.destroy();
    server
        .onExit()
        .completeOnTimeout(server, SECONDS_TO_STOP, TimeUnit.SECONDS)
        .join()
        .destroyForcibly();
  }
}
