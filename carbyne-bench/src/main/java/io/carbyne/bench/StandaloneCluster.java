package io.carbyne.bench;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A Spark master and a worker, each a process on loopback with this one's class path. */
final class StandaloneCluster implements AutoCloseable {
  private static final String LOOPBACK = "127.0.0.1";
  private static final String CLASS_PATH = System.getProperty("java.class.path");

  private final Path home;
  private final List<Process> daemons = new ArrayList<>();
  private final String url;

  StandaloneCluster(Path home, int cores) throws IOException, InterruptedException {
    this.home = home;
    // The worker insists on this folder, though executors get the driver's class path.
    Files.createDirectories(home.resolve("jars"));
    url = start("master.Master", "spark://\\S+", "--port", "0");
    start("worker.Worker", "Successfully registered", "--cores", Integer.toString(cores), url);
  }

  String url() {
    return url;
  }

  /** For an application with so many executors, each of which sees one core. */
  static Map<String, String> settings(int executors) {
    return Map.of(
        "spark.authenticate", "false",
        "spark.cores.max", Integer.toString(executors),
        "spark.executor.cores", "1",
        "spark.executor.memory", "2g",
        "spark.executor.extraClassPath", CLASS_PATH,
        "spark.executor.extraJavaOptions", "-XX:ActiveProcessorCount=1",
        "spark.scheduler.minRegisteredResourcesRatio", "1");
  }

  /**
   * Pins each executor to one core. Otherwise a single executor would use the idle cores for
   * compilation and garbage collection.
   */
  void pinExecutors() throws IOException, InterruptedException {
    List<ProcessHandle> executors = daemons.get(0).children().toList();
    for (int core = 0; core < executors.size(); core++) {
      String pid = Long.toString(executors.get(core).pid());
      Process taskset =
          new ProcessBuilder("taskset", "-apc", Integer.toString(core), pid)
              .redirectOutput(Redirect.DISCARD)
              .redirectError(Redirect.INHERIT)
              .start();
      if (taskset.waitFor() != 0) {
        throw new IOException("taskset could not hold an executor to core " + core);
      }
    }
  }

  /** Waits until the daemon logs what the pattern finds, and returns that. */
  private String start(String daemon, String ready, String... arguments)
      throws IOException, InterruptedException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
        .filter(option -> option.startsWith("--add-opens="))
        .forEach(command::add);
    command.addAll(
        List.of(
            "-Xmx512m",
            "-XX:TieredStopAtLevel=1",
            "-Dspark.master.rest.enabled=false",
            "-Dlog4j2.configurationFile=org/apache/spark/log4j2-defaults.properties",
            "-cp",
            CLASS_PATH,
            "org.apache.spark.deploy." + daemon,
            "--host",
            LOOPBACK,
            "--webui-port",
            "0"));
    command.addAll(List.of(arguments));
    Path log = home.resolve(daemon + ".log");
    ProcessBuilder builder =
        new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile());
    builder
        .environment()
        .putAll(
            Map.of(
                "SPARK_HOME",
                home.toString(),
                "SPARK_SCALA_VERSION",
                "2.13",
                "SPARK_LOCAL_IP",
                LOOPBACK,
                "JAVA_HOME",
                System.getProperty("java.home")));
    Process process = builder.start();
    daemons.add(0, process);
    Runtime.getRuntime().addShutdownHook(new Thread(process::destroy));
    while (!process.waitFor(200, TimeUnit.MILLISECONDS)) {
      Matcher found = Pattern.compile(ready).matcher(Files.readString(log));
      if (found.find()) {
        return found.group();
      }
    }
    throw new IOException("Spark's %s did not start: %s".formatted(daemon, Files.readString(log)));
  }

  @Override
  public void close() {
    for (Process daemon : daemons) {
      daemon.destroy();
      daemon.onExit().join();
    }
  }
}
