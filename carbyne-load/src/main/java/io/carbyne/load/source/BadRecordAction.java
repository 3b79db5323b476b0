package io.carbyne.load.source;

/** What a load does with a row that does not fit the table. */
public enum BadRecordAction {
  /** Stops the load. */
  FAIL,
  /** Keeps the row, with null in each bad or missing cell. Values in extra fields stop the load. */
  FORCE,
  /** Drops the row. */
  IGNORE,
  /** Drops the row, and writes it to a file of bad records with the reason. */
  REDIRECT
}
