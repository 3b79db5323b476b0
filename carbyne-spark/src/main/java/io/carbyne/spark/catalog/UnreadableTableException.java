package io.carbyne.spark.catalog;

import io.carbyne.format.CarbyneException;
import org.apache.spark.SparkThrowable;

/** A table has a name but cannot be opened: it is damaged, out of reach or half dropped. */
public final class UnreadableTableException extends CarbyneException implements SparkThrowable {
  private static final long serialVersionUID = 1;

  UnreadableTableException(CarbyneException cause) {
    super(cause.code(), String.valueOf(cause.getMessage()), cause);
  }

  /** Spark's {@code catalog.listTables()} opens every table, and goes on only past this error. */
  @Override
  public String getCondition() {
    return "TABLE_OR_VIEW_NOT_FOUND";
  }
}
