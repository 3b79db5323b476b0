package io.carbyne.spark.differential;

/** The kinds of condition that can be pushed down to a scan. */
enum FilterKind {
  COMPARISON,
  NULL_TEST,
  SHORT_LIST,
  LONG_LIST,
  LIKE,
  ARRAY,
  MAP,
  TEXT
}
