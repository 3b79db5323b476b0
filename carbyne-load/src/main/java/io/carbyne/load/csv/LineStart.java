package io.carbyne.load.csv;

/** What a line starts in the middle of. */
enum LineStart {
  NEW_RECORD,
  IN_QUOTES,
  /** An unquoted field, after an escaped line break. */
  IN_FIELD
}
