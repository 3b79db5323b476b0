package io.carbyne.load.csv;

/** The tokenizer's state at the start of a line. */
enum LineStart {
  NEW_RECORD,
  IN_QUOTES,
  /** Inside an unquoted field, after an escaped line break. */
  IN_FIELD
}
