package io.carbyne.spark.table;

import io.carbyne.core.connect.TableHandle;
import io.carbyne.core.connect.TableMaintenance;
import io.carbyne.spark.carbondata.MaintenanceKeys;
import org.apache.spark.sql.SparkSession;

/** Sets up a table's maintenance with a session's compaction settings. */
public final class Compactors {
  private Compactors() {}

  public static TableMaintenance of(SparkSession spark, TableHandle table) {
    return table.maintenance(MaintenanceKeys.valuesIn(spark));
  }
}
