package io.carbyne.core.scan;

/** One key of an ORDER BY. */
public record ColumnOrder(int columnId, boolean descending, boolean nullsFirst) {
  /** Whether it is the order that files are sorted in. */
  boolean isStoredOrder() {
    return !descending && nullsFirst;
  }

  boolean isReverseOfStoredOrder() {
    return descending && !nullsFirst;
  }
}
