package io.carbyne.format.file;

import java.io.Serializable;

/**
 * Counters for the scans of one thread. A page counts once, however many of its columns are read.
 */
public final class ScanMetrics implements Serializable {
  private static final long serialVersionUID = 1;

  long pagesRead;
  long pagesSkipped;
  long bytesRead;
  long rowsScanned;

  /** Adds what another thread did. */
  public void add(ScanMetrics other) {
    pagesRead += other.pagesRead;
    pagesSkipped += other.pagesSkipped;
    bytesRead += other.bytesRead;
    rowsScanned += other.rowsScanned;
  }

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
