package io.carbyne.spark.read;

import io.carbyne.core.plan.LeafNode;
import io.carbyne.core.plan.ValuesNode;
import org.apache.spark.sql.connector.read.SupportsReportStatistics;
import org.apache.spark.sql.types.StructType;

/** A leaf of the core's plan, as one of Spark's scans. */
public sealed interface PlannedScan extends SupportsReportStatistics
    permits CarbyneScan, DriverScan {
  /** Wraps a leaf. {@code columns} describes the leaf's output in Spark's names and types. */
  static PlannedScan of(LeafNode leaf, StructType columns) {
    return leaf instanceof ValuesNode values
        ? new DriverScan(values, columns)
        : new CarbyneScan(leaf, columns);
  }

  LeafNode leaf();
}
