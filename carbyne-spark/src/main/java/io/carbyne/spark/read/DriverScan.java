package io.carbyne.spark.read;

import io.carbyne.core.plan.ValuesNode;
import io.carbyne.spark.data.SparkBatch;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.read.LocalScan;
import org.apache.spark.sql.types.StructType;

/** A scan whose few rows were already read on the driver during planning. */
public record DriverScan(ValuesNode leaf, StructType readSchema) implements PlannedScan, LocalScan {
  @Override
  public InternalRow[] rows() {
    return new SparkBatch(readSchema).copyRows(leaf.rows());
  }

  @Override
  public Size estimateStatistics() {
    return Size.of(leaf.rows().rowCount(), readSchema.defaultSize());
  }

  @Override
  public String description() {
    return leaf.describe();
  }
}
