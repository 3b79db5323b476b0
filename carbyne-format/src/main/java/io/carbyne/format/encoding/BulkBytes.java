package io.carbyne.format.encoding;

/**
 * Follows the bulk of a page: the packed bits and the strings' bytes, which a stream skips when it
 * is opened and touches only for the values that are read. It lets a page be used before all its
 * bytes have arrived.
 */
public interface BulkBytes {
  /** Called for each run of bulk bytes, in order, while the streams are opened. */
  default void skipped(int from, int to) {}

  /** Called before some bulk bytes are touched. */
  void require(int from, int to);
}
