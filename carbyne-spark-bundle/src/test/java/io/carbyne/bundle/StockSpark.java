package io.carbyne.bundle;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A Spark distribution with the bundle added, whose two executors are processes of their own. */
final class StockSpark implements AutoCloseable {
  static final String EXTENSIONS = "io.carbyne.spark.CarbyneExtensions";

  private static final List<String> LINKED = List.of("bin", "jars", "python");
  private static final int MINUTES_UNTIL_HUNG = 10;

  private final Path bundle;
  private final Path home;

  StockSpark(Path distribution, Path bundle, Path folder) throws IOException {
    assertThat(distribution.resolve("bin/spark-submit")).as("The Spark in stock.spark").exists();
    this.bundle = bundle;
    // Workers write into Spark's home, and settings are read from it, so it gets one of its own.
    this.home = Files.createDirectory(folder.resolve("spark"));
    for (String part : LINKED) {
      Files.createSymbolicLink(home.resolve(part), distribution.resolve(part).toAbsolutePath());
    }
  }

  /** Starts Spark from Python, runs the statements, stops, and returns the rows of the queries. */
  List<String> run(String... statements) throws IOException, InterruptedException {
    return run(List.of(bundle), List.of("spark.sql.extensions=" + EXTENSIONS), statements);
  }

  /** The same with these jars, in this order, and these settings. */
  List<String> run(List<Path> jars, List<String> ownSettings, String... statements)
      throws IOException, InterruptedException {
    Path rows = home.resolve("rows.txt");
    Path log = home.resolve("log.txt");
    List<String> command = new ArrayList<>();
    command.add(home.resolve("bin/spark-submit").toString());
    command.add("--jars");
    command.add(jars.stream().map(Path::toString).collect(Collectors.joining(",")));
    for (String setting : Stream.concat(settings().stream(), ownSettings.stream()).toList()) {
      command.addAll(List.of("--conf", setting));
    }
    command.add(Path.of("src/test/python/run_sql.py").toAbsolutePath().toString());
    command.add(rows.toString());
    command.addAll(List.of(statements));

    ProcessBuilder builder = new ProcessBuilder(command).directory(home.toFile());
    builder.environment().put("SPARK_HOME", home.toString());
    builder.environment().put("SPARK_LOCAL_IP", "127.0.0.1");
    builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
    Process process = builder.redirectErrorStream(true).redirectOutput(log.toFile()).start();
    try {
      boolean succeeded =
          process.waitFor(MINUTES_UNTIL_HUNG, TimeUnit.MINUTES) && process.exitValue() == 0;
      assertThat(succeeded).withFailMessage("Spark failed:%n%s", Files.readString(log)).isTrue();
    } finally {
      process.descendants().forEach(ProcessHandle::destroyForcibly);
      process.destroyForcibly();
    }
    return Files.readAllLines(rows);
  }

  @Override
  public void close() throws IOException {
    for (String part : LINKED) {
      Files.delete(home.resolve(part));
    }
  }

  private List<String> settings() {
    return List.of(
        "spark.sql.warehouse.dir=" + home.resolveSibling("warehouse"),
        "spark.master=local-cluster[2,1,1024]",
        "spark.sql.shuffle.partitions=2",
        // Common on clusters, and the other tests use Java's.
        "spark.serializer=org.apache.spark.serializer.KryoSerializer",
        "spark.ui.enabled=false",
        // These processes end before the optimizing compiler's work would pay.
        "spark.driver.extraJavaOptions=-XX:TieredStopAtLevel=1",
        "spark.executor.extraJavaOptions=-XX:TieredStopAtLevel=1");
  }
}
