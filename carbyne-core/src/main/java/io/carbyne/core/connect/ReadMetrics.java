package io.carbyne.core.connect;

import io.carbyne.format.file.ScanMetrics;

/**
 * Counters of the work that a read has done. Here a page is a range of rows across all the columns.
 */
public record ReadMetrics(long pagesRead, long pagesSkipped, long bytesRead, long rowsScanned) {
  static ReadMetrics of(ScanMetrics metrics) {
    return new ReadMetrics(
        metrics.pagesRead(), metrics.pagesSkipped(), metrics.bytesRead(), metrics.rowsScanned());
  }
}
