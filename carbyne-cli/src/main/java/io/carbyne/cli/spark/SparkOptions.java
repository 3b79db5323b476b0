package io.carbyne.cli.spark;

import java.nio.file.Path;
import java.util.regex.Pattern;
import picocli.CommandLine.Option;

/** The command-line options that choose Spark's master and the warehouse folder. */
public final class SparkOptions {
  private static final Pattern SCHEME = Pattern.compile("[a-zA-Z][a-zA-Z0-9+.-]+:/");

  @Option(
      names = "--warehouse",
      paramLabel = "DIR",
      description = "The folder of the tables. Default: ${DEFAULT-VALUE}.")
  String warehouse = "spark-warehouse";

  @Option(
      names = "--master",
      paramLabel = "URL",
      description = "Where Spark runs. Default: ${DEFAULT-VALUE}.")
  String master = EmbeddedSpark.ALL_CORES;

  /**
   * Returns the warehouse's location with a scheme. Without one, Spark would look for a local
   * folder on Hadoop's default file system.
   */
  public String warehouse() {
    return SCHEME.matcher(warehouse).lookingAt() ? warehouse : locationOf(Path.of(warehouse));
  }

  public String master() {
    return master;
  }

  static String locationOf(Path folder) {
    return "file:" + folder.toAbsolutePath().normalize();
  }
}
