package io.carbyne.core.scan;

import io.carbyne.core.index.TableIndexes;
import io.carbyne.core.log.LogReader;
import io.carbyne.core.manifest.TableFiles;
import io.carbyne.core.meta.Segment;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.format.file.ReadCache;
import io.carbyne.format.file.ScanMetrics;
import io.carbyne.format.storage.Storage;
import io.carbyne.format.vector.BatchReader;
import java.util.List;

/** Reads one table: its snapshots, and the rows of any of them. */
public final class TableReader {
  private final LogReader log;
  private final TableFiles files;
  private final TableIndexes indexes;
  private final ReadCache cache;

  /** The cache keeps the pages that look-ups by index have read in this process. */
  public TableReader(LogReader log, TableFiles files, TableIndexes indexes, ReadCache cache) {
    this.log = log;
    this.files = files;
    this.indexes = indexes;
    this.cache = cache;
  }

  public Storage storage() {
    return files.storage();
  }

  public LogReader log() {
    return log;
  }

  public TableFiles files() {
    return files;
  }

  public TableIndexes indexes() {
    return indexes;
  }

  /** Every row of a snapshot. */
  public TableScan scan(Snapshot snapshot) {
    return scan(snapshot, snapshot.liveSegments());
  }

  /** The rows in some of a snapshot's live segments. */
  public TableScan scan(Snapshot snapshot, List<Segment> segments) {
    return TableScan.of(this, snapshot, segments);
  }

  /** Reads a split in the process that planned it. */
  BatchReader open(RowSplit split) {
    return split.open(new ScanMetrics(), cache);
  }

  long candidateRows(RowSplit split) {
    return split.candidateRows(cache);
  }
}
