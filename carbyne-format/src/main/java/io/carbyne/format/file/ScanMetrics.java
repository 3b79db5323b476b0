package io.carbyne.format.file;

/**
 * Counters for the scans of one thread. A page counts once, however many of its columns are read.
 */
public final class ScanMetrics {
  long pagesRead;
  long pagesSkipped;
  long bytesRead;
  long rowsScanned;

  public long pagesRead() {
    return pagesRead;
  }

  /** Pages that statistics ruled out. */
  public long pagesSkipped() {
    return pagesSkipped;
  }

  public long bytesRead() {
    return bytesRead;
  }

  /** The rows of the pages read, before the filter. */
  public long rowsScanned() {
    return rowsScanned;
  }
}
