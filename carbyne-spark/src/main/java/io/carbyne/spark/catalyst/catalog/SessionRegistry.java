package io.carbyne.spark.catalyst.catalog;

import io.carbyne.core.connect.Warehouse;
import io.carbyne.spark.catalog.Registry;
import io.carbyne.spark.table.Locations;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.internal.StaticSQLConf;

/** Chooses where {@code spark_catalog} keeps the names of Carbyne's tables. */
public final class SessionRegistry {
  private SessionRegistry() {}

  public static Registry of(SparkSession spark, boolean withColumns) {
    Metastore metastore = new Metastore(spark.sessionState().catalog());
    SQLConf settings = spark.sessionState().conf();
    if (!settings.getConf(StaticSQLConf.CATALOG_IMPLEMENTATION()).equals("in-memory")) {
      return metastore;
    }
    String warehouse = settings.warehousePath();
    // A session whose warehouse we cannot use must still serve its other tables.
    return Locations.isSupported(warehouse)
        ? new MirroredNames(
            new Warehouse(Locations.open(warehouse), Locations::open), metastore, withColumns)
        : metastore;
  }
}
