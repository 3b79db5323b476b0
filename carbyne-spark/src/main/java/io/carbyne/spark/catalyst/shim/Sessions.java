package io.carbyne.spark.catalyst.shim;

import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.SparkEnv;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.connector.catalog.CatalogManager;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.util.Utils;

/** Reads session state for which Spark has no public API. */
public final class Sessions {

  public static final String SESSION_CATALOG = CatalogManager.SESSION_CATALOG_NAME();

  private Sessions() {}

  /** Hadoop's settings, with those that the session has set. */
  public static Configuration hadoopSettings(SparkSession spark) {
    return spark.sessionState().newHadoopConf();
  }

  /**
   * Returns every setting that has been set. {@code SQLConf.get()} lacks them while a view is being
   * resolved.
   */
  public static Map<String, String> settings(SparkSession spark) {
    return Scala.map(spark.sessionState().conf().getAllConfs());
  }

  /** A setting of the statement that this thread runs, if the user has set it. */
  public static Optional<String> setting(String key) {
    SQLConf settings = SQLConf.get();
    return settings.contains(key) ? Optional.of(settings.getConfString(key)) : Optional.empty();
  }

  /**
   * An object that all the sessions of one application share, and that lives as long as they do.
   */
  public static Object application(SparkSession spark) {
    return spark.sharedState();
  }

  /** A folder on the scratch disk of this executor. */
  public static Path scratchFolder() {
    return Path.of(Utils.getLocalDir(SparkEnv.get().conf()));
  }

  /** Whether the application requires data that is spilled to disk to be encrypted. */
  public static boolean encryptsSpills() {
    return SparkEnv.get().conf().getBoolean("spark.io.encryption.enabled", false);
  }
}
