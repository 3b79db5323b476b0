package io.carbyne.spark.table;

import io.carbyne.core.maintain.Compactor;
import io.carbyne.spark.data.Scala;
import io.carbyne.spark.data.SparkTasks;
import java.util.Map;
import java.util.TreeMap;
import org.apache.spark.sql.SparkSession;

/** Compaction as a session runs it: in Spark's tasks, and with the session's settings. */
public final class Compactors {
  private Compactors() {}

  public static Compactor of(SparkSession spark, io.carbyne.core.txn.Table table) {
    Map<String, String> settings = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    settings.putAll(Scala.map(spark.conf().getAll()));
    return new Compactor(table, SparkTasks.of(spark), settings);
  }
}
