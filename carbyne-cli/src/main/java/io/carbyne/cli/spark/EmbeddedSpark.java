package io.carbyne.cli.spark;

import com.google.common.collect.Maps;
import io.carbyne.cli.console.Console;
import io.carbyne.cli.console.Progress;
import io.carbyne.format.CarbyneException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.apache.spark.sql.SparkSession;

/**
 * How to start Spark with Carbyne in this process, listening on loopback only.
 *
 * @param warehouse a location with its scheme
 * @param settings Spark's settings, which win over ours
 */
public record EmbeddedSpark(String warehouse, String master, Map<String, String> settings) {
  public static final String ALL_CORES = "local[*]";

  /**
   * The setting for the default table format. Spark's default is Parquet, but without a metastore
   * Spark forgets its Parquet tables when the process ends.
   */
  public static final String DEFAULT_FORMAT = "spark.sql.sources.default";

  public static final String CARBYNE_FORMAT = "carbyne";

  private static final String LOOPBACK = "127.0.0.1";
  private static final String EXTENSIONS = "spark.sql.extensions";
  private static final String CARBYNE_EXTENSIONS = "io.carbyne.spark.CarbyneExtensions";
  private static final String UI_ENABLED = "spark.ui.enabled";

  public EmbeddedSpark(Path warehouse, String master, Map<String, String> settings) {
    this(SparkOptions.locationOf(warehouse), master, settings);
  }

  /** Starts Spark, or joins the one that is running. Spark stops when the process ends. */
  public SparkSession start(Console console) {
    SparkSession.Builder builder = SparkSession.builder().appName("carbyne").master(master);
    allSettings().forEach(builder::config);
    LoggedWarnings.showOn(console);
    SparkSession spark = Progress.during(console, () -> "Starting Spark", builder::getOrCreate);
    if (spark.sparkContext().uiWebUrl().isDefined()) {
      console.tell("Spark's UI is at " + spark.sparkContext().uiWebUrl().get());
    }
    return spark;
  }

  private Map<String, String> allSettings() {
    Map<String, String> all = new HashMap<>();
    all.put("spark.driver.bindAddress", LOOPBACK);
    all.put("spark.driver.host", LOOPBACK);
    all.put(UI_ENABLED, "false");
    // The UI has no login, so it must not let another user stop a job.
    all.put("spark.ui.killEnabled", "false");
    all.put(DEFAULT_FORMAT, CARBYNE_FORMAT);
    all.put("spark.sql.warehouse.dir", warehouse);
    all.put("spark.sql.datetime.java8API.enabled", "true");
    if (master.startsWith("local")) {
      // Spark's defaults for these two settings, 200 and 1, suit a cluster and not one machine.
      int cores = Runtime.getRuntime().availableProcessors();
      all.put("spark.sql.shuffle.partitions", Integer.toString(2 * cores));
      all.put("spark.sql.limit.initialNumPartitions", Integer.toString(cores));
    }
    all.putAll(settings);
    all.put(
        DriverAuthentication.SETTING,
        DriverAuthentication.choose(master, Maps.fromProperties(System.getProperties()), settings));
    all.merge(
        EXTENSIONS,
        CARBYNE_EXTENSIONS,
        (given, ours) -> given.contains(ours) ? given : given + "," + ours);
    if (Boolean.parseBoolean(all.getOrDefault(UI_ENABLED, "").strip())) {
      requireUiAddress();
    }
    return all;
  }

  private static void requireUiAddress() {
    if (!LOOPBACK.equals(System.getenv("SPARK_LOCAL_IP"))) {
      throw CarbyneException.invalid(
          "Spark's UI would listen beyond loopback. Set SPARK_LOCAL_IP=%s, as the launcher does.",
          LOOPBACK);
    }
  }
}
