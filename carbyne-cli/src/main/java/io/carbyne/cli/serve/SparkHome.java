package io.carbyne.cli.serve;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.carbyne.format.CarbyneException;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/**
 * A stock Spark distribution that can run the server.
 *
 * @param settings what its {@code spark-defaults.conf} and {@code hive-site.xml} say
 */
record SparkHome(Path folder, Map<String, String> settings) {
  private static final String SUBMIT = "bin/spark-submit";
  private static final String ADDRESS_VARIABLES = "HIVE_SERVER2_THRIFT_";
  private static final String REMEDY =
      "Point --spark-home or SPARK_HOME at a Spark 4.1 distribution, or at PySpark's folder.";

  static SparkHome at(@Nullable Path given) throws IOException {
    if (given == null) {
      throw CarbyneException.invalid("The server needs a Spark of its own. %s", REMEDY);
    }
    Path folder = given.toAbsolutePath();
    if (!Files.isExecutable(folder.resolve(SUBMIT))) {
      throw CarbyneException.invalid("There is no %s. %s", folder.resolve(SUBMIT), REMEDY);
    } else if (!hasThriftServer(folder)) {
      throw CarbyneException.invalid("%s has no Thrift server of Spark 4.1. %s", folder, REMEDY);
    }
    String elsewhere = System.getenv().getOrDefault("SPARK_CONF_DIR", "");
    Path conf = elsewhere.isEmpty() ? folder.resolve("conf") : Path.of(elsewhere);
    Path script = conf.resolve("spark-env.sh");
    requireUnset(script, ADDRESS_VARIABLES, "--host and --port");
    requireUnset(script, Access.TOKEN_VARIABLE, "--password-file");
    Map<String, String> settings = readHiveSite(conf.resolve("hive-site.xml"));
    settings.putAll(readDefaults(conf.resolve("spark-defaults.conf")));
    return new SparkHome(folder, settings);
  }

  Path submitScript() {
    return folder.resolve(SUBMIT);
  }

  Path beelineScript() {
    return folder.resolve("bin/beeline");
  }

  private static boolean hasThriftServer(Path folder) throws IOException {
    Path jars = folder.resolve("jars");
    if (!Files.isDirectory(jars)) {
      return false;
    }
    try (DirectoryStream<Path> found =
        Files.newDirectoryStream(jars, "spark-hive-thriftserver_*-4.1.*.jar")) {
      return found.iterator().hasNext();
    }
  }

  /**
   * Refuses a script that sets these variables. Spark runs the script after we set the environment,
   * so they would override the command's options.
   */
  private static void requireUnset(Path script, String prefix, String options) throws IOException {
    if (Files.isRegularFile(script)
        && Files.readAllLines(script, ISO_8859_1).stream()
            .anyMatch(line -> line.contains(prefix) && !line.strip().startsWith("#"))) {
      throw CarbyneException.invalid(
          "%s sets a variable %s*. Remove that, and use %s.", script, prefix, options);
    }
  }

  private static Map<String, String> readHiveSite(Path file) throws IOException {
    Configuration site = new Configuration(/* loadDefaults= */ false);
    if (Files.isRegularFile(file)) {
      site.addResource(file.toUri().toURL());
    }
    return new HashMap<>(site.getValByRegex("^hive\\."));
  }

  private static Map<String, String> readDefaults(Path file) throws IOException {
    Properties lines = new Properties();
    if (Files.isRegularFile(file)) {
      try (Reader text = Files.newBufferedReader(file)) {
        lines.load(text);
      }
    }
    Map<String, String> settings = new HashMap<>();
    lines.stringPropertyNames().forEach(key -> settings.put(key, lines.getProperty(key).strip()));
    return settings;
  }
}
