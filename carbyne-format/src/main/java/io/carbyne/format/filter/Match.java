package io.carbyne.format.filter;

/**
 * Whether a filter is true for none, some or all of a set of rows, as far as their statistics can
 * tell.
 */
public enum Match {
  NONE,
  /** The rows must be read to tell. */
  SOME,
  ALL
}
