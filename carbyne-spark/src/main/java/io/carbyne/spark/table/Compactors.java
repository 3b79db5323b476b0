package io.carbyne.spark.table;

import io.carbyne.core.connect.TableHandle;
import io.carbyne.core.connect.TableMaintenance;
import io.carbyne.spark.data.Scala;
import java.util.Map;
import java.util.TreeMap;
import org.apache.spark.sql.SparkSession;

/** Compaction as a session runs it: in Spark's tasks, and with the session's settings. */
public final class Compactors {
  private Compactors() {}

  public static TableMaintenance of(SparkSession spark, TableHandle table) {
    return table.maintenance(settingsOf(spark));
  }

  public static Map<String, String> settingsOf(SparkSession spark) {
    Map<String, String> settings = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    settings.putAll(Scala.map(spark.conf().getAll()));
    return settings;
  }
}
