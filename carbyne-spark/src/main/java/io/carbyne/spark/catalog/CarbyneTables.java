package io.carbyne.spark.catalog;

import io.carbyne.spark.table.SparkTable;
import java.util.Optional;
import org.apache.spark.sql.connector.catalog.Identifier;

/** A catalog of Spark's that holds Carbyne's tables. */
public interface CarbyneTables {
  /** The newest version of a table, if it is Carbyne's. */
  Optional<SparkTable> findOurs(Identifier name);

  /** The catalog's dropped tables. */
  TableDrops drops();
}
