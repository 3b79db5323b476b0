package io.carbyne.spark.catalog;

import io.carbyne.format.CarbyneException;
import org.apache.spark.SparkThrowable;

/**
 * Thrown when a registered table cannot be opened, because it is damaged, unreachable or partly
 * dropped.
 */
public final class UnreadableTableException extends CarbyneException implements SparkThrowable {
  private static final long serialVersionUID = 1;

  UnreadableTableException(CarbyneException cause) {
    super(cause.code(), String.valueOf(cause.getMessage()), cause);
  }

  /**
   * Spark's {@code catalog.listTables()} opens every table, and this is the only error that it
   * skips.
   */
  @Override
  public String getCondition() {
    return "TABLE_OR_VIEW_NOT_FOUND";
  }
}
