package io.carbyne.cli.spark;

import io.carbyne.format.CarbyneException;
import java.util.Map;

/**
 * Turns on authentication for the two ports that every Spark driver opens for executors, even with
 * a local master. The ports accept serialized Java objects, so anyone who can use them can run code
 * as the driver's user.
 */
public final class DriverAuthentication {
  public static final String SETTING = "spark.authenticate";

  private static final String SECRET = "spark.authenticate.secret";

  private DriverAuthentication() {}

  /**
   * The value for {@link #SETTING}. Spark makes the secret itself, except on a standalone cluster.
   *
   * @param fromFiles the settings from Spark's files, which describe a cluster and not a local
   *     master
   * @param given the settings from the command line
   */
  public static String choose(
      String master, Map<String, String> fromFiles, Map<String, String> given) {
    boolean standalone = master.startsWith("spark://") || master.startsWith("local-cluster");
    boolean local = master.startsWith("local") && !standalone;
    String value =
        given.getOrDefault(SETTING, local ? "true" : fromFiles.getOrDefault(SETTING, "true"));
    if (standalone
        && Boolean.parseBoolean(value.strip())
        && !given.containsKey(SECRET)
        && !fromFiles.containsKey(SECRET)) {
      throw CarbyneException.invalid(
          "Without the cluster's secret, anyone who can reach Spark's driver could run code as your user. Set %s, or add --conf %s=false if the cluster has none.",
          SECRET, SETTING);
    }
    return value;
  }
}
