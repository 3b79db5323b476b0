package io.carbyne.spark.read;

import io.carbyne.core.plan.ScanNode;
import io.carbyne.spark.data.SparkTypes;
import java.util.Set;
import org.apache.spark.sql.connector.catalog.Column;
import org.apache.spark.sql.connector.catalog.SupportsRead;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.connector.read.ScanBuilder;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/**
 * A table whose scan the core has planned, or its change feed. Spark may still prune its columns
 * and limit it.
 */
public record PlannedTable(ScanNode scan) implements SupportsRead {
  @Override
  public String name() {
    return scan.name();
  }

  @Override
  public Column[] columns() {
    return SparkTypes.columns(scan.schema());
  }

  @Override
  public Set<TableCapability> capabilities() {
    return Set.of(TableCapability.BATCH_READ);
  }

  @Override
  public ScanBuilder newScanBuilder(CaseInsensitiveStringMap options) {
    return new CarbyneScanBuilder(scan);
  }
}
