package io.carbyne.spark;

import io.carbyne.spark.catalyst.CatalystRules;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.SparkSessionExtensionsProvider;
import scala.runtime.BoxedUnit;

/** Adds Carbyne's SQL and rules to a session, and its catalog unless the session has chosen one. */
public final class CarbyneExtensions implements SparkSessionExtensionsProvider {

  @Override
  public BoxedUnit apply(SparkSessionExtensions extensions) {
    new CatalystRules(CarbyneCatalog.class).addTo(extensions);
    return BoxedUnit.UNIT;
  }
}
